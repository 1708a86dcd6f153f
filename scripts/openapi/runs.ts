import { type Operation, operation, type Outcome, type Resources } from './operation.ts'

function accepted(
  id: string,
  summary: string,
  json: Outcome['json'],
  more?: Partial<Operation>,
): Operation {
  return { id, summary, outcomes: { 202: { description: 'It is stored', json } }, ...more }
}

export const runs: Resources = {
  '/api/runs': {
    POST: accepted('startRun', 'Start a run in the background', 'StartedRun', {
      body: 'RunRequest',
      headers: ['Idempotency-Key'],
    }),
  },
  '/api/runs/:id/cancel': {
    POST: operation('cancelRunById', 'Stop one run, or end its wait', 'Cancellation'),
  },
  '/api/runs/:id/retry': {
    POST: accepted('retryRun', 'Go on with a run that failed after a wait', 'StartedRun'),
  },
  '/api/events/:token': {
    POST: accepted('deliverEvent', 'Send the event that a run listens for', 'Delivery', {
      body: 'EventPayload',
      open: true,
    }),
  },
  '/api/approvals': {
    GET: operation('listApprovals', 'List the calls that the caller may decide', 'ApprovalList'),
  },
  '/api/approvals/:id': {
    POST: operation('decideApproval', 'Approve or deny a call', 'Decided', { body: 'Decision' }),
  },
  '/api/admin/schedules': { GET: operation('listSchedules', 'List the schedules', 'ScheduleList') },
  '/api/dev/runs/:id/steps/:step': {
    GET: operation('getStepInput', "Read a step's input, in dev mode", 'StepInput'),
    POST: accepted('runStepAgain', 'Run again from a step, in dev mode', 'StartedRun', {
      body: 'StepChange',
    }),
  },
}
