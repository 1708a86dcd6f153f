import { FlowhostError } from '../core/error.ts'
import { currentScope } from '../core/scope.ts'
import type { Attempt } from './attempt.ts'
import type { InstancesOf, WorkflowEvent, WorkflowEventData } from './event.ts'
import type { EventStream } from './event-stream.ts'
import type { OnceOptions } from './once.ts'
import type { Store } from './store.ts'
import { type ListenOptions, splitTiming, type Timing } from './waiting/timing.ts'

/** The `state` of a workflow that has not declared its type. */
export type UntypedState = Record<string, unknown>

/** What a handler can do. Every member may be destructured, and kept for a callback. */
export interface WorkflowContext<State = UntypedState> {
  /** Sends an event later. The run may be saved and resumed in between. */
  sendEvent(event: WorkflowEventData, timing: Timing): void
  /** Sends events to the steps that accept them, and to the run's stream. */
  sendEvent(...events: WorkflowEventData[]): void
  /** Sends an event to one step, though others accept it too. */
  sendTo(step: string, event: WorkflowEventData): void
  /** Shows an event on the run's stream without starting any step. */
  writeEventToStream(event: WorkflowEventData): void
  /** Makes the run wait for an `externalEvent`, which one POST of JSON to `url` delivers. */
  listenFor(type: WorkflowEvent, options?: ListenOptions): { url: string }
  /** Keeps `event` for this step. Once there is one for each of `types`, returns them in order. */
  collectEvents<const Types extends readonly WorkflowEvent[]>(
    event: WorkflowEventData,
    types: Types,
  ): InstancesOf<Types> | undefined
  /** Runs `action` once for this key in the whole run. Later calls get the same result. */
  once<T>(key: string, action: () => T | PromiseLike<T>, options?: OnceOptions<T>): Promise<T>
  /** The run's events since this handler started, less those that its earlier reads returned. */
  readonly stream: EventStream
  readonly store: Store
  state: State
  /** Aborts when the run is cancelled or fails, or when it or this step times out. */
  readonly signal: AbortSignal
}

export function currentAttempt(): Attempt | undefined {
  return currentScope().step as Attempt | undefined
}

/** The context of the handler that is running, also from any function that it calls. */
export function getContext<State = UntypedState>(): WorkflowContext<State> {
  const attempt = currentAttempt()
  if (attempt) return attempt.context as WorkflowContext<State>
  throw new FlowhostError(
    'no_context',
    'getContext() works only inside a step. To use it in a callback from elsewhere, call it in the handler and keep the result.',
  )
}

export class StepContext implements WorkflowContext<unknown> {
  readonly #attempt: Attempt

  constructor(attempt: Attempt) {
    this.#attempt = attempt
  }

  readonly sendEvent = (...args: (WorkflowEventData | Timing)[]): void => {
    const { events, timing } = splitTiming(args)
    for (const event of events) {
      if (timing) this.#attempt.schedule(event, timing)
      else this.#attempt.send(event)
    }
  }

  readonly listenFor = (type: WorkflowEvent, options: ListenOptions = {}): { url: string } => ({
    url: this.#attempt.listen(type, options),
  })

  readonly sendTo = (step: string, event: WorkflowEventData): void =>
    this.#attempt.send(event, step)

  readonly writeEventToStream = (event: WorkflowEventData): void => this.#attempt.show(event)

  readonly collectEvents = <const Types extends readonly WorkflowEvent[]>(
    event: WorkflowEventData,
    types: Types,
  ): InstancesOf<Types> | undefined =>
    this.#attempt.collect(event, types) as InstancesOf<Types> | undefined

  readonly once = <T>(
    key: string,
    action: () => T | PromiseLike<T>,
    options?: OnceOptions<T>,
  ): Promise<T> => this.#attempt.run.once.call(key, action, this.signal, options) as Promise<T>

  get stream(): EventStream {
    return this.#attempt.stream
  }

  get store(): Store {
    return this.#attempt.run.store
  }

  get state(): unknown {
    return this.#attempt.run.state
  }

  set state(state: unknown) {
    this.#attempt.run.state = state
  }

  get signal(): AbortSignal {
    return this.#attempt.signal
  }
}
