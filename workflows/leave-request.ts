import {
  approvalEvents,
  type Approvers,
  type BodyMessage,
  createWorkflow,
  externalEvent,
  extractText,
  getContext,
  startAgentEvent,
  stopAgentEvent,
  type Workflow,
  workflowEvent,
} from 'flowhost'
import { z } from 'zod'
import { count, say } from './progress.ts'
import { inertText } from './quoting/inert-text.ts'

export interface LeaveRequestOptions {
  /** The chat so far, to tell whether a request is still open. */
  messages?: BodyMessage[]
  /** Who decides. Default: whoever asks, which suits only a demonstration. */
  approvers?: Approvers
  /** Gives the HR system the path at which to confirm. Default: shows it in the chat. */
  tellHr?(request: { days: number; url: string }): unknown
  /** How long after the booking the reminder comes. Default: 10 seconds. */
  remindAfterMs?: number
}

const weekMs = 7 * 86_400_000
const leaveSchema = z.object({ days: z.int().min(1).max(60) })

const booked = externalEvent({ name: 'booked', schema: z.object({ reference: z.string() }) })
const notBooked = workflowEvent({ name: 'notBooked' })
const reminderDue = workflowEvent({ name: 'reminderDue' })

/** Waits for an approver, then for a webhook, then for a timer. It needs no model. */
export function leaveRequest(options: LeaveRequestOptions = {}): Workflow {
  const { messages = [], approvers, tellHr = showInChat, remindAfterMs = 10_000 } = options
  const { asked, decided, ask } = approvalEvents({
    name: 'request_leave',
    parameters: leaveSchema,
    approvers,
    approvalTimeout: weekMs,
  })

  return createWorkflow({ state: () => ({ days: 0 }) })
    .step('ask', { accepts: [startAgentEvent], emits: [asked, stopAgentEvent] }, ({ data }) => {
      if (messages.some(({ metadata }) => metadata?.waits?.length)) {
        return stop('Your request is still open. Its outcome will appear here.')
      }
      const days = Number(/-?\d+([.,]\d+)?/.exec(extractText(data.userInput))?.[0])
      if (!leaveSchema.safeParse({ days }).success) {
        return stop('How many days of leave would you like? Give a whole number from 1 to 60.')
      }
      getContext().state.days = days
      return ask({ days })
    })
    .step(
      'book',
      { accepts: [decided], emits: [booked, notBooked, stopAgentEvent] },
      async ({ data }) => {
        const { approved, editedArgs, reason } = data.data
        if (!approved)
          return stop(`Your request was not approved. ${inertText(reason ?? '')}`.trim())
        const { state, listenFor } = getContext()
        const { days } = leaveSchema.parse(editedArgs ?? state)
        const deadline = { timeoutMs: weekMs, onTimeout: notBooked.with() }
        const { url } = listenFor(booked, { ...deadline, label: 'HR’s confirmation' })
        say(`Your leave is approved: ${count(days, 'day')}. HR has yet to book it.`)
        await tellHr({ days, url })
      },
    )
    .step('confirm', { accepts: [booked], emits: [reminderDue] }, ({ data }) => {
      say(`HR has booked your leave, under the reference ${inertText(data.reference)}.`)
      getContext().sendEvent(reminderDue.with(), { delayMs: remindAfterMs, label: 'Your reminder' })
    })
    .step('giveUp', { accepts: [notBooked], emits: [stopAgentEvent] }, () =>
      stop('HR did not confirm within a week, so nothing is booked.'),
    )
    .step('remind', { accepts: [reminderDue], emits: [stopAgentEvent] }, () =>
      stop('A reminder: set your out-of-office reply.'),
    )
}

function stop(result: string): ReturnType<typeof stopAgentEvent.with> {
  return stopAgentEvent.with({ result })
}

function showInChat({ url }: { url: string }): void {
  const command = `curl -d '{"reference":"HR-1"}' http://localhost:${process.env.PORT || 3000}${url}`
  say(`To stand in for the HR system, run:\n\n\`\`\`sh\n${command}\n\`\`\``)
}
