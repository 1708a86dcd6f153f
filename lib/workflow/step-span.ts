import { messageOf } from '../core/error.ts'
import { inScope } from '../core/scope.ts'
import { type Span, type SpanRecord, type SpanStart, startSpan } from '../core/span.ts'
import { typeOf, type WorkflowEventData } from './event.ts'
import type { Failure } from './event-stream.ts'
import type { Execution } from './execution.ts'
import type { Job } from './run-state.ts'
import type { RewindPoint, TraceSpan } from './trace.ts'

/** Starts a span for OpenTelemetry alone, which reaches no run's trace. */
function startExportedSpan({ scope }: Execution, start: SpanStart): Span {
  return inScope({ chat: scope.chat }, () => startSpan(start))
}

/** A run that a server hosts goes by the name that it is served under. */
export function startRunSpan(run: Execution): Span {
  const { blueprint, options, scope } = run
  const name = (options.host && scope.chat?.workflow) ?? blueprint.options.name ?? 'workflow'
  // The conventions have moved from the first of these names to the second.
  const names = { 'gen_ai.workflow.name': name, 'gen_ai.agent.name': name }
  return startExportedSpan(run, {
    kind: 'run',
    name,
    attributes: { ...names, 'flowhost.run.id': scope.runId },
  })
}

/** Reports one attempt to the trace, OpenTelemetry, `verbose` and `stepThrough`. */
export class StepSpan {
  readonly #run: Execution
  readonly #job: Job
  readonly #name: string
  readonly #id: string
  readonly #rewind?: RewindPoint
  readonly #started = performance.now()
  readonly #startedAt = Date.now()
  readonly #exported?: Span
  /** Kept only when someone will look. */
  #sent?: WorkflowEventData[]

  constructor(run: Execution, job: Job, attempt: number) {
    this.#run = run
    this.#job = job
    this.#id = run.trace.nextId()
    this.#rewind = run.scheduler.checkpoints.pointBefore(job)
    const name = (this.#name = run.blueprint.step(job.step).name)
    this.#exported = run.span?.run(() =>
      startExportedSpan(run, {
        kind: 'step',
        name,
        attributes: { 'flowhost.step.attempt': attempt },
      }),
    )
    const { verbose } = run.blueprint.options
    if (verbose || run.options.tracePayloads || run.scheduler.gate) this.#sent = []
    if (verbose) {
      const retry = attempt > 1 ? ` (attempt ${attempt})` : ''
      console.log(`Running step ${name} on ${this.#labels(job.events)}${retry}`)
    }
  }

  readonly addChild = (span: SpanRecord): void => this.#run.trace.addChild(span, this.#id)

  run<T>(action: () => T): T {
    return this.#exported ? this.#exported.run(action) : action()
  }

  noteSent(event: WorkflowEventData): void {
    this.#sent?.push(event)
  }

  end(failure?: Failure, failedAs: 'error' | 'cancelled' = 'error'): void {
    const record: TraceSpan = {
      id: this.#id,
      kind: 'step',
      name: this.#name,
      startedAt: this.#startedAt,
      durationMs: performance.now() - this.#started,
      status: failure ? failedAs : 'success',
    }
    if (this.#rewind) record.rewind = this.#rewind
    if (failure) record.error = messageOf(failure.error)
    if (this.#sent) this.#describe(record, this.#sent)
    this.#sent = undefined
    this.#exported?.end(failure)
    this.#run.trace.add(record)
  }

  #describe(record: SpanRecord, sent: WorkflowEventData[]): void {
    const { blueprint, options, scheduler } = this.#run
    const step = this.#name
    if (options.tracePayloads) {
      record.input = payloadOf(this.#job.events)
      record.output = payloadOf(sent.filter((event) => !typeOf(event).traits.streamOnly))
    }
    if (blueprint.options.verbose) {
      const outcome = record.error ? `failed: ${record.error}` : `produced ${this.#labels(sent)}`
      console.log(`Step ${step} ${outcome}`)
    }
    if (record.status === 'success') {
      scheduler.gate?.report({ step, input: [...this.#job.events], output: sent })
    }
  }

  #labels(events: readonly WorkflowEventData[]): string {
    const labels = new Set(events.map((event) => this.#run.blueprint.labelOf(typeOf(event))))
    return [...labels].join(', ') || 'no event'
  }
}

function payloadOf(events: readonly WorkflowEventData[]): unknown {
  return events.length > 1 ? events.map(({ data }) => data) : events[0]?.data
}
