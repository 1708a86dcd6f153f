import type { Approvers } from '../core/approvers.ts'
import { FlowhostError } from '../core/error.ts'
import type { Json } from '../core/json.ts'
import { warnOfUnknownOptions } from '../core/unknown-options.ts'
import { Blueprint, type WorkflowOptions } from './blueprint.ts'
import type { UntypedState } from './context.ts'
import {
  type EventMatcher,
  type InstanceOf,
  type InstancesOf,
  type StartEventData,
  type WorkflowEvent,
  type WorkflowEventData,
} from './event.ts'
import { Execution } from './execution.ts'
import { buildGraph, noPath, type WorkflowGraph } from './graph.ts'
import type { ResumeOptions, RunOptions, Snapshot } from './host.ts'
import { approversOf, findAnswerable, findQuestion, toResponse } from './question.ts'
import { resumeFrom } from './resume.ts'
import { initialState } from './run-state.ts'
import { WorkflowRun } from './run.ts'
import { outlineDigest, outlineOf } from './snapshots/outline.ts'
import { readSnapshot } from './snapshots/read-snapshot.ts'
import { replaceInput } from './snapshots/step-input.ts'
import { type Stepper, stepThrough } from './step-through.ts'
import { checkStep, type Handler, type Step, type StepOptions, type StepOutput } from './step.ts'
import { validate } from './validate.ts'
import { notAwaited, toExternalEvent, typeOfToken } from './waiting/external-event.ts'
import { findEventWait, isOverdue } from './waiting/open-wait.ts'
import { toToken } from './waiting/token.ts'

const brand = Symbol.for('flowhost.workflow')
const workflowOptions = ['name', 'timeout', 'verbose', 'state', 'checkState', 'start', 'stop']
const stepOptions = ['accepts', 'emits', 'numWorkers', 'retry', 'timeout', 'keepEvents']

/**
 * The workflow's own result type if it has one, or else the one that its start event gives. Methods
 * read the former from `this`: a condition on the class's parameter would make it invariant.
 */
export type KnownResult<Result, Hint> = unknown extends Result ? Hint : Result

/** Steps joined by events. It holds nothing of its runs, so any number can share it. */
export class Workflow<Result = unknown, State = unknown> {
  readonly #steps = new Map<string, Step>()
  readonly #options: WorkflowOptions
  #createState: (input?: unknown) => unknown
  #compiled?: Blueprint

  constructor(options: WorkflowOptions<Result, State> = {}) {
    if (options.timeout !== undefined && !(options.timeout > 0)) {
      throw new FlowhostError('invalid_workflow', 'A timeout must be above 0 milliseconds.')
    }
    warnOfUnknownOptions('createWorkflow()', options, workflowOptions)
    this.#options = options
    this.#createState = options.state ?? (() => ({}))
    Object.defineProperty(this, brand, { value: true })
  }

  /** Adds a step. Its handler gets one event for each entry of `accepts`. */
  step<
    const Accepts extends readonly EventMatcher[],
    const Emits extends readonly WorkflowEvent[] = readonly WorkflowEvent[],
  >(
    name: string,
    options: StepOptions<Accepts, Emits>,
    handler: (...events: InstancesOf<Accepts>) => StepOutput<InstanceOf<Emits[number]>>,
  ): this {
    if (this.#steps.has(name)) {
      throw new FlowhostError('invalid_workflow', `There already is a step named "${name}".`)
    }
    warnOfUnknownOptions('workflow.step()', { ...options }, stepOptions, { retries: 'retry' })
    return this.#put({ ...options, name, handler: handler as Handler })
  }

  /** Adds a step that is named after its position: `step-1`, `step-2` and so on. */
  handle<const Accepts extends readonly EventMatcher[]>(
    accepts: Accepts,
    handler: (...events: InstancesOf<Accepts>) => StepOutput,
  ): this {
    let number = this.#steps.size + 1
    while (this.#steps.has(`step-${number}`)) number++
    const name = `step-${number}`
    return this.#put({ accepts, name, handler: handler as Handler, origin: new Error() })
  }

  /** Replaces the handler of a step, for runs that start from now on. */
  override<Events extends WorkflowEventData[]>(
    name: string,
    handler: (...events: Events) => StepOutput,
  ): this {
    const step = this.#steps.get(name)
    if (step) return this.#put({ ...step, handler: handler as Handler })
    const names = [...this.#steps.keys()].map((known) => `"${known}"`).join(', ')
    const message = `There is no step named "${name}" to override. The steps are: ${names}.`
    throw new FlowhostError('invalid_workflow', message)
  }

  /** Sets what makes the `state` of each new run. `input` is the argument of `createContext`. */
  withState<NewState, Input>(create: (input: Input) => NewState): Workflow<Result, NewState> {
    this.#createState = create as (input?: unknown) => NewState
    return this as Workflow<Result, unknown> as Workflow<Result, NewState>
  }

  run<Hint = unknown, Own = Result>(
    this: Workflow<Own>,
    event: StartEventData<unknown, Hint>,
    options: RunOptions = {},
  ): WorkflowRun<KnownResult<Own, Hint>, State> {
    const execution = this.#execute(options)
    const run = new WorkflowRun<KnownResult<Own, Hint>, State>(execution)
    begin(execution, event)
    return run
  }

  /** Like `run`, one step at a time. */
  stepThrough<Hint = unknown, Own = Result>(
    this: Workflow<Own>,
    event: StartEventData<unknown, Hint>,
    options: Omit<RunOptions, 'host'> = {},
  ): Stepper<KnownResult<Own, Hint>, State> {
    const execution = this.#execute(options)
    const stepper = stepThrough(
      execution,
      new WorkflowRun<KnownResult<Own, Hint>, State>(execution),
    )
    begin(execution, event)
    return stepper
  }

  /** A run that is fed with `sendEvent`. It waits for more events where another would stall. */
  createContext(stateInput?: unknown): WorkflowRun<Result, State> {
    return new WorkflowRun(this.#execute({}, { stateInput }))
  }

  /** Continues a run. Throws `invalid_snapshot` or `workflow_changed` if the snapshot won't do. */
  resume(snapshot: Snapshot, options: ResumeOptions = {}): WorkflowRun<Result, State> {
    const image = readSnapshot(snapshot, this.#blueprint)
    const execution = new Execution(this.#blueprint, image, options)
    const run = new WorkflowRun<Result, State>(execution)
    if (image.stop) begin(execution, image.stop)
    else execution.scheduler.holdUntil(resumeFrom(execution, options))
    return run
  }

  /**
   * Throws as `resume` would if it cannot continue this snapshot, without running any step. With
   * `isUnchanged`, so will every snapshot do that was taken with the same steps and events.
   */
  checkSnapshot(snapshot: Snapshot): { isUnchanged: boolean } {
    readSnapshot(snapshot, this.#blueprint)
    const outline = outlineOf(this.#blueprint)
    const isSame = outlineDigest(snapshot) === outlineDigest({ outline })
    // An agent's steps stay the same when it loses a tool, which only its `checkState` notices.
    return { isUnchanged: isSame && !this.#options.checkState }
  }

  /** The rules that whoever answers this question must pass. With none, it is the run's own user's. */
  approversOf(snapshot: Snapshot, questionId: string): Approvers[] {
    const { questions } = readSnapshot(snapshot, this.#blueprint).flow
    return approversOf(findQuestion(questions, questionId))
  }

  /** Rejects as `resume` with this answer would, or if its deadline has passed. Runs no step. */
  async checkAnswer(snapshot: Snapshot, questionId: string, answer: unknown): Promise<void> {
    const { flow } = readSnapshot(snapshot, this.#blueprint)
    await toResponse(findAnswerable(flow, questionId), answer)
  }

  /**
   * Throws `not_awaited` or `invalid_payload` if the run would refuse this outside event. Give no
   * snapshot for a run that is still working: then only the payload is checked.
   */
  checkDelivery(snapshot: Snapshot | undefined, urlOrToken: string, payload: unknown): void {
    const token = toToken(urlOrToken)
    const waits = snapshot && readSnapshot(snapshot, this.#blueprint).flow.waits
    const wait = waits && findEventWait(waits, token)
    const type = waits ? wait?.type : typeOfToken(token, this.#blueprint)
    if (!type || (wait && isOverdue(wait))) throw notAwaited()
    toExternalEvent(type, payload)
  }

  /** A snapshot in which one job gets other data. `input` has the form that `stepInput` gives. */
  replaceInput(snapshot: Snapshot, job: number, input: readonly Json[]): Snapshot {
    return replaceInput(snapshot, job, input, this.#blueprint)
  }

  /** Throws `invalid_workflow` for events never produced or never consumed, or a missing stop. */
  validate(): void {
    validate(this.#blueprint)
  }

  /** The steps, with the events that they declare. */
  graph(): WorkflowGraph {
    return buildGraph(this.#blueprint)
  }

  get #blueprint(): Blueprint {
    return (this.#compiled ??= new Blueprint([...this.#steps.values()], this.#options))
  }

  #put(step: Step): this {
    this.#steps.set(step.name, checkStep(step))
    this.#compiled = undefined
    return this
  }

  #execute(options: RunOptions, context?: { stateInput: unknown }): Execution {
    const image = {
      flow: initialState(this.#blueprint),
      state: this.#createState(context?.stateInput),
      store: new Map(),
      once: { results: new Map(), unfinished: new Set<string>() },
      mailbox: { calls: new Map() },
      path: noPath,
      elapsedMs: 0,
      openEnded: context !== undefined,
    }
    return new Execution(this.#blueprint, image, options)
  }
}

function begin(execution: Execution, event: WorkflowEventData): void {
  try {
    execution.dispatch(event, execution.check(event))
  } catch (error) {
    execution.fail(error)
  }
}

export function createWorkflow<Result = unknown, State = UntypedState>(
  options?: WorkflowOptions<Result, State>,
): Workflow<Result, State> {
  return new Workflow(options)
}

/** Use this instead of `instanceof`, which fails between bundled copies of the package. */
export function isWorkflow(value: unknown): value is Workflow {
  return typeof value === 'object' && value !== null && brand in value
}
