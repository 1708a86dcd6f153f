import { isFlowhostError } from '../core/error.ts'
import type { Json } from '../core/json.ts'
import type { Blueprint } from './blueprint.ts'
import { decodeAlone } from './snapshots/decode-value.ts'
import { encodeAlone } from './snapshots/encode-value.ts'
import type { OnceRecord, RunHost } from './host.ts'

export interface OnceOptions<T> {
  /** Gives the result for a call that began and was cut off, which then is not repeated. */
  ifInterrupted?: () => T
}

/** What no host holds. Snapshots carry it. */
export interface OnceMemory {
  results: Map<string, unknown>
  /** The keys of calls that began, and neither returned nor threw. */
  unfinished: Set<string>
}

interface Call {
  signal: AbortSignal
  outcome?: Promise<unknown>
  /** It threw by itself or never began, so its outcome is known and it may be tried again. */
  threw?: boolean
}

/** Remembers the results of `once` for one run. */
export class OnceLedger {
  readonly #calls = new Map<string, Call>()
  readonly #blueprint: Blueprint
  readonly #memory: OnceMemory
  readonly #host?: RunHost
  readonly #onHostError: (error: unknown) => void

  constructor(
    blueprint: Blueprint,
    memory: OnceMemory,
    host: RunHost | undefined,
    onHostError: (error: unknown) => void,
  ) {
    this.#blueprint = blueprint
    this.#memory = memory
    this.#host = host
    this.#onHostError = onHostError
  }

  async call(
    key: string,
    action: () => unknown,
    signal: AbortSignal,
    { ifInterrupted }: OnceOptions<unknown> = {},
  ): Promise<unknown> {
    if (this.#memory.results.has(key)) return this.#memory.results.get(key)
    const record = this.#host?.recall(key)
    if (record?.status === 'done') return decodeAlone(record.value, this.#blueprint)

    const earlier = this.#calls.get(key)
    if (earlier && !earlier.threw && !earlier.signal.aborted) return earlier.outcome
    const wasLeftOpen = record ? !record.threw : this.#memory.unfinished.has(key)
    const interrupted = earlier ? !earlier.threw : wasLeftOpen
    if (interrupted && ifInterrupted) return ifInterrupted()

    signal.throwIfAborted()
    const call: Call = { signal }
    this.#calls.set(key, call)
    // A record that an earlier call left must not be taken for this call's.
    const announce = this.#host !== undefined && (ifInterrupted ?? record) !== undefined
    return (call.outcome = this.#perform(key, action, call, announce))
  }

  async #perform(
    key: string,
    action: () => unknown,
    call: Call,
    announce: boolean,
  ): Promise<unknown> {
    if (announce) await this.#remember(key, { status: 'started' })
    if (!this.#host) this.#memory.unfinished.add(key)
    const isTooLate = call.signal.aborted
    let result: unknown
    try {
      call.signal.throwIfAborted()
      result = await action()
    } catch (error) {
      call.threw = isTooLate || !call.signal.aborted
      if (call.threw && this.#calls.get(key) === call) {
        this.#memory.unfinished.delete(key)
        // Stored before anyone sees the error, so that no pause or crash can come between the two.
        if (announce) await this.#remember(key, { status: 'started', threw: true })
      }
      throw error
    }
    this.#memory.unfinished.delete(key)
    const value = this.#host && this.#encode(result)
    if (value === undefined) this.#memory.results.set(key, result)
    else await this.#remember(key, { status: 'done', value })
    return result
  }

  /** A result that cannot be stored stays in memory, where the next snapshot will name it. */
  #encode(result: unknown): Json | undefined {
    try {
      return encodeAlone(result, this.#blueprint, 'result')
    } catch (error) {
      if (isFlowhostError(error, 'not_storable')) return undefined
      throw error
    }
  }

  async #remember(key: string, record: OnceRecord): Promise<void> {
    try {
      await this.#host?.remember(key, record)
    } catch (error) {
      this.#onHostError(error)
      throw error
    }
  }
}
