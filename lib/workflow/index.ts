export { type Codec, registerCodec } from '../core/codec.ts'
export { FlowhostError, isFlowhostError } from '../core/error.ts'
export type { WorkflowOptions } from './blueprint.ts'
export { getContext, type WorkflowContext } from './context.ts'
export { drawAllFlows, drawExecution } from './draw.ts'
export {
  type EventOptions,
  eventSource,
  or,
  type PayloadOf,
  type StartEvent,
  startEvent,
  stopEvent,
  WorkflowEvent,
  workflowEvent,
  type WorkflowEventData,
} from './event.ts'
export type { EventStream } from './event-stream.ts'
export type { WorkflowGraph } from './graph.ts'
export type { OnceRecord, Question, ResumeOptions, RunHost, RunOptions, Snapshot } from './host.ts'
export { createStatefulMiddleware, withSnapshot } from './middleware.ts'
export {
  type HumanInput,
  humanInputEvent,
  type HumanResponse,
  humanResponseEvent,
} from './question.ts'
export type { WorkflowRun } from './run.ts'
export type { FinishedStep } from './scheduler.ts'
export type { RetryPolicy, StepOptions } from './step.ts'
export type { Stepper } from './step-through.ts'
export type { Store } from './store.ts'
export { createWorkflow, isWorkflow, type Workflow } from './workflow.ts'
