import { randomBytes } from 'node:crypto'
import { FlowhostError, isFlowhostError } from '../../core/error.ts'
import { digest } from '../digest.ts'
import { isEventType, type WorkflowEvent } from '../event.ts'
import type { Execution } from '../execution.ts'
import type { Job } from '../run-state.ts'
import { encodeValue } from '../snapshots/encode-value.ts'
import { notAwaited, toExternalEvent, typeOfToken } from './external-event.ts'
import { type EventWait, findEventWait, isOverdue, type NewEventWait } from './open-wait.ts'
import { isGenuineToken, makeToken, type Signer } from './token.ts'

/** What a run needs to make the same tokens again. Snapshots carry it. */
export interface MailboxMemory {
  /** How often each step has listened, by the digest of its name, its input and the event. */
  calls: Map<string, number>
  /** For a run whose host gives none. */
  secret?: string
}

/** Makes a run's tokens, and takes what is sent to them, however early it comes. */
export class Mailbox {
  readonly #run: Execution
  readonly #memory: MailboxMemory
  /** Payloads by token, until their waits open. */
  readonly #early: Map<string, unknown>
  /** Tokens that were handed out and whose waits are yet to open. */
  readonly #promised = new Map<string, WorkflowEvent>()
  readonly #spent = new Set<string>()

  constructor(run: Execution, memory: MailboxMemory) {
    this.#run = run
    this.#memory = memory
    this.#early = new Map(Object.entries(run.options.deliveries ?? {}))
  }

  /** The secret is fixed before a snapshot, so that every run from it makes the same tokens. */
  memory(): MailboxMemory {
    return { ...this.#memory, secret: this.#run.options.host ? undefined : this.#signer().secret }
  }

  /**
   * A token depends on the step's input, and not on the order of calls, because parallel steps
   * need not get here in the same order when they are repeated.
   */
  issue(type: WorkflowEvent, job: Job): string {
    const name = this.#nameOf(type)
    const step = this.#run.blueprint.step(job.step).name
    const caller = digest(JSON.stringify([name, step, this.#inputOf(job)]))
    const count = (this.#memory.calls.get(caller) ?? 0) + 1
    this.#memory.calls.set(caller, count)
    const token = makeToken(name, `${caller} ${count}`, this.#signer())
    this.#promised.set(token, type)
    return token
  }

  isSpent(token: string): boolean {
    return this.#spent.has(token)
  }

  spend(token: string): void {
    this.#spent.add(token)
    this.#early.delete(token)
  }

  open(waits: NewEventWait[]): void {
    // A retry asks again for a wait that its first attempt may have opened.
    for (const wait of waits) if (this.#promised.delete(wait.token)) this.#run.beginWait(wait)
    if (waits.some(({ token }) => this.#early.has(token))) this.deliverEarly()
  }

  /** Gives the open waits what has come for them already, in the order in which it came. */
  deliverEarly(): void {
    try {
      for (const [token, payload] of this.#early) {
        const wait = findEventWait(this.#run.flow.waits, token)
        if (wait) this.#hand(wait, payload)
      }
    } catch (error) {
      // The sender was told that it arrived, so a schema that has changed since must not drop it.
      this.#run.fail(error)
    }
  }

  /** Throws `not_awaited` or `invalid_payload`, and then has changed nothing. */
  deliver(token: string, payload: unknown): void {
    const { blueprint, ending, flow, options } = this.#run
    const keeper = options.host?.waits
    const wait = findEventWait(flow.waits, token)
    // With a host, the host decides whether a payload came in time.
    if (ending || (wait && !keeper && isOverdue(wait))) throw notAwaited()
    if (wait) return this.#hand(wait, payload)

    // A step that is being repeated may not have got as far as its `listenFor` yet.
    const isOurs = keeper && isGenuineToken(token, keeper.secret)
    const type = this.#promised.get(token) ?? (isOurs ? typeOfToken(token, blueprint) : undefined)
    if (!type || this.#spent.has(token) || this.#early.has(token)) throw notAwaited()
    toExternalEvent(type, payload)
    this.#early.set(token, payload)
  }

  /** Its time is up, but another process may have taken a payload for it, which then wins. */
  async expire(wait: EventWait): Promise<void> {
    const taken = await this.#run.options.host?.waits?.expire(wait.token)
    if (taken && this.#run.flow.waits.includes(wait)) this.#hand(wait, taken.payload)
  }

  #hand(wait: EventWait, payload: unknown): void {
    this.#run.endWait(wait, toExternalEvent(wait.type, payload))
  }

  #signer(): Signer {
    const ownSecret = (): string => (this.#memory.secret ??= randomBytes(24).toString('base64url'))
    return this.#run.options.host?.waits ?? { address: '', secret: ownSecret() }
  }

  /** Throws if nothing could ever be delivered for this type. */
  #nameOf(type: WorkflowEvent): string {
    if (!isEventType(type) || !type.traits.external) {
      throw new FlowhostError('invalid_event', 'listenFor takes a type from externalEvent().')
    }
    const { blueprint, insideHosted, options } = this.#run
    const name = type.traits.name!
    const refuse = (reason: string): FlowhostError =>
      new FlowhostError('not_pausable', `The run cannot listen for "${name}": ${reason}.`)
    if (!options.host) {
      if (insideHosted) throw refuse('it runs inside a step. Listen in the outer workflow instead')
    } else if (!options.host.waits) throw refuse('its host has no `waits`')
    else if (!blueprint.events.has(blueprint.idOf(type)!)) throw refuse('no step accepts it')
    return name
  }

  #inputOf({ events }: Job): unknown {
    try {
      return events.map(({ data }) => encodeValue(data, this.#run.blueprint, 'input'))
    } catch (error) {
      if (isFlowhostError(error, 'not_storable')) return null
      throw error
    }
  }
}
