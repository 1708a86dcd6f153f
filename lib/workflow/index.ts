export type { Approver, Approvers } from '../core/approvers.ts'
export { type Codec, registerCodec } from '../core/codec.ts'
export { FlowhostError, isFlowhostError } from '../core/error.ts'
export type { WorkflowOptions } from './blueprint.ts'
export { getContext, type UntypedState, type WorkflowContext } from './context.ts'
export { type Drawable, drawAllFlows, drawExecution } from './draw.ts'
export {
  type EventMatcher,
  type EventOptions,
  eventSource,
  type EventTraits,
  type EventUnion,
  type InstanceOf,
  type InstancesOf,
  or,
  type PayloadOf,
  type StartEvent,
  startEvent,
  type StartEventData,
  stopEvent,
  WorkflowEvent,
  workflowEvent,
  type WorkflowEventData,
} from './event.ts'
export type { EventStream, EventTest } from './event-stream.ts'
export type { WorkflowGraph } from './graph.ts'
export type {
  OnceRecord,
  Question,
  ResumeOptions,
  RunHost,
  RunOptions,
  Snapshot,
  Wait,
  WaitKeeper,
} from './host.ts'
export { createStatefulMiddleware, type StatefulMiddleware, withSnapshot } from './middleware.ts'
export type { OnceOptions } from './once.ts'
export {
  type HumanInput,
  humanInputEvent,
  type HumanInputOptions,
  type HumanResponse,
  humanResponseEvent,
  type HumanResponseOptions,
} from './question.ts'
export type { WorkflowRun } from './run.ts'
export type { FinishedStep } from './scheduler.ts'
export type { Schema } from './schema.ts'
export { stepInput } from './snapshots/step-input.ts'
export type { RetryPolicy, StepOptions, StepOutput, StepReturn } from './step.ts'
export type { Stepper } from './step-through.ts'
export type { Store } from './store.ts'
export { addToTotals, type ModelUsage, noTotals, type Totals } from './totals.ts'
export type { RewindPoint, TraceSpan } from './trace.ts'
export { externalEvent, type ExternalEventOptions } from './waiting/external-event.ts'
export type { Deadline, ListenOptions, Timing } from './waiting/timing.ts'
export { addressOfToken, isGenuineToken } from './waiting/token.ts'
export { createWorkflow, isWorkflow, type KnownResult, type Workflow } from './workflow.ts'
