import type { WorkflowEvent } from '../event.ts'
import type { Execution } from '../execution.ts'
import type { Job } from '../run-state.ts'
import type { NewEventWait } from './open-wait.ts'
import { after, type ListenOptions, readListenOptions } from './timing.ts'
import { toUrl } from './token.ts'

/** The calls of `listenFor` of one job, over all its attempts. */
export class Listener {
  readonly #run: Execution
  readonly #job: Job
  readonly #handedOut = new Map<string, WorkflowEvent>()
  #reusable: [token: string, type: WorkflowEvent][] = []
  #unopened: NewEventWait[] = []

  constructor(run: Execution, job: Job) {
    this.#run = run
    this.#job = job
  }

  /** Returns the URL. What is sent to it is kept until `open`. */
  listen(type: WorkflowEvent, options: ListenOptions): string {
    const run = this.#run
    const { timeoutMs, onTimeout, label } = readListenOptions(options)
    if (onTimeout) run.check(onTimeout)
    const token = this.#reuse(type) ?? run.mailbox.issue(type, this.#job)
    this.#handedOut.set(token, type)
    this.#unopened.push({
      kind: 'event',
      token,
      type,
      label: label ?? run.blueprint.labelOf(type),
      dueAt: timeoutMs === undefined ? undefined : after(timeoutMs, Date.now()),
      onDue: onTimeout,
    })
    return toUrl(token, run.options.host?.waits?.basePath)
  }

  open(): void {
    this.#run.mailbox.open(this.#unopened.splice(0))
  }

  /** The failed attempt may have sent its URLs already, so the next one gets the same. */
  retry(): this {
    this.#reusable = [...this.#handedOut]
    this.#unopened = []
    return this
  }

  #reuse(type: WorkflowEvent): string | undefined {
    const position = this.#reusable.findIndex(
      ([token, { traits }]) => traits.key === type.traits?.key && !this.#run.mailbox.isSpent(token),
    )
    return position < 0 ? undefined : this.#reusable.splice(position, 1)[0]?.[0]
  }
}
