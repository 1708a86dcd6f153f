import type { Json, JsonObject } from '../core/json.ts'
import type { TraceSpan } from './trace.ts'

/** Everything needed to continue a run, as plain JSON. */
export type Snapshot = JsonObject & { version: number }

/** A question that a run has put to a person. */
export interface Question {
  /** Unique in its run, and the same after a resume. */
  id: string
  /** The part to show: the data of the `humanInputEvent`, without its `response`. */
  part: { type: string; id?: string; data: unknown }
  /** The JSON Schema of an answer, if the response has a schema that can be described. */
  schema?: JsonObject
  /** Its response has `approvers`, so the run's own user must not answer it. */
  forOthers?: true
}

/** Something besides an answer that a run waits for. `dueAt` is in milliseconds since 1970. */
export type Wait = {
  /** Unique in its run, and the same after a resume. */
  id: string
  /** Tells people what is awaited. */
  label: string
} & (
  | { kind: 'timer'; dueAt: number }
  | { kind: 'deadline'; dueAt: number; questionId: string }
  /** `token` is the last part of the URL, and `schema` the JSON Schema of the payload. */
  | { kind: 'event'; dueAt?: number; token: string; schema?: JsonObject }
)

/** What a host adds so that its runs can leave memory while they wait for time or for events. */
export interface WaitKeeper {
  /** Starts each of the run's tokens, so that the host can find the run. Safe in a URL's path. */
  readonly address: string
  /** Signs the tokens. It and `address` must be stored before the run starts, and never change. */
  readonly secret: string
  /** Goes before `/api/events/` in a URL. */
  readonly basePath?: string
  /** With no question open, a time that is this near is awaited in memory. Default: 0. */
  readonly stayMs?: number
  /**
   * The time for an outside event is up. In one atomic act, either refuse its token from now on,
   * or return the payload that was taken for it first. After a crash it is asked again.
   */
  expire(token: string): Promise<{ payload: Json } | undefined>
}

/**
 * What `once` knows about a key. A call that stays `started` was interrupted, unless it `threw`:
 * then its outcome is known, and it may be tried again.
 */
export type OnceRecord = { status: 'started'; threw?: true } | { status: 'done'; value: Json }

/**
 * Keeps a run durable. The engine awaits each promise before it goes on, and fails the run with
 * the error of one that rejects.
 */
export interface RunHost {
  /**
   * Called synchronously, in order, with each event that `run.events` would yield, except
   * questions. `attempt` numbers the handler call that sent it; it is 0 outside any handler.
   * A hosted run keeps no backlog for `run.events`.
   */
  onEvent(event: { readonly data: unknown }, attempt: number): void
  /** The attempt failed and its step will run again, so what it sent is void. */
  onRetry(attempt: number): void
  /**
   * No handler is running, and more steps are ready or a timer is awaited in memory. `take` throws
   * `not_storable` when the run holds a value that JSON cannot. Not called after a stop event,
   * nor before the first step unless the run is `rewindable`. `number` counts the steps so far.
   */
  checkpoint(take: () => Snapshot, number?: number): void | Promise<void>
  /** Stores a record of `once` at once, without waiting for the next checkpoint. */
  remember(key: string, record: OnceRecord): Promise<void>
  /** Returns what `remember` stored for this run, in this process or an earlier one. */
  recall(key: string): OnceRecord | undefined
  /**
   * Nothing can go on until a person answers or a wait ends. The engine then drops its timers and
   * listeners, and `run.result` never settles: the host continues the run with `workflow.resume`.
   */
  pause(snapshot: Snapshot, questions: Question[], waits?: Wait[]): void
  /**
   * Called synchronously with each span as it ends. A step's span comes before the checkpoint or
   * pause that follows it. A call that was aborted may end after the run has.
   */
  onSpan?(span: TraceSpan): void
  /** Without this, timers are awaited in memory, and a run that needs more fails as `not_pausable`. */
  readonly waits?: WaitKeeper
}

export interface RunOptions {
  signal?: AbortSignal
  /** Milliseconds of work left for the run. The workflow's own timeout applies too. */
  timeout?: number
  /** The most step invocations in the whole run, counted across resumes. */
  maxSteps?: number
  /** Keep each step's input and output in the trace. */
  tracePayloads?: boolean
  /**
   * Gives the host a checkpoint before the first step and after each answer or wait too, and marks
   * each step's span with the checkpoint from which it can be run again.
   */
  rewindable?: boolean
  /**
   * Payloads of outside events by token, oldest first. Each is kept until the run listens for it,
   * and ignored if its wait has ended, so a host may pass all that it ever took for the run.
   */
  deliveries?: Record<string, Json>
  host?: RunHost
}

export interface ResumeOptions extends RunOptions {
  /** Answers to open questions, by question id. */
  answers?: Record<string, Json>
}
