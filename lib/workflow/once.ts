import { isFlowhostError } from '../core/error.ts'
import type { Json } from '../core/json.ts'
import type { Blueprint } from './blueprint.ts'
import { decodeValue } from './decode-value.ts'
import { encodeValue } from './encode-value.ts'
import type { OnceRecord, RunHost } from './host.ts'

export interface OnceOptions<T> {
  /** Gives the result for a call that began and was cut off, which then is not repeated. */
  ifInterrupted?: () => T
}

interface Call {
  signal: AbortSignal
  outcome: Promise<unknown>
  /** It threw by itself, so its outcome is known and it may be tried again. */
  failed?: boolean
}

/** Remembers the results of `once` for one run. */
export class OnceLedger {
  readonly #calls = new Map<string, Call>()
  readonly #blueprint: Blueprint
  /** The results that no host holds. Snapshots carry these. */
  readonly #results: Map<string, unknown>
  readonly #host?: RunHost
  readonly #onHostError: (error: unknown) => void

  constructor(
    blueprint: Blueprint,
    results: Map<string, unknown>,
    host: RunHost | undefined,
    onHostError: (error: unknown) => void,
  ) {
    this.#blueprint = blueprint
    this.#results = results
    this.#host = host
    this.#onHostError = onHostError
  }

  async call(
    key: string,
    action: () => unknown,
    signal: AbortSignal,
    { ifInterrupted }: OnceOptions<unknown> = {},
  ): Promise<unknown> {
    if (this.#results.has(key)) return this.#results.get(key)
    const record = this.#host?.recall(key)
    if (record?.status === 'done') return decodeValue(record.value, this.#blueprint)

    const earlier = this.#calls.get(key)
    if (earlier && !earlier.failed && !earlier.signal.aborted) return earlier.outcome
    const interrupted = earlier ? !earlier.failed : record !== undefined
    if (interrupted && ifInterrupted) return ifInterrupted()

    signal.throwIfAborted()
    const outcome = this.#perform(key, action, signal, ifInterrupted !== undefined)
    const call: Call = { signal, outcome }
    this.#calls.set(key, call)
    outcome.catch(() => (call.failed = !signal.aborted))
    return outcome
  }

  async #perform(
    key: string,
    action: () => unknown,
    signal: AbortSignal,
    announce: boolean,
  ): Promise<unknown> {
    if (announce && this.#host) {
      await this.#remember(key, { status: 'started' })
      signal.throwIfAborted()
    }
    const result = await action()
    const value = this.#host && this.#encode(result)
    if (value === undefined) this.#results.set(key, result)
    else await this.#remember(key, { status: 'done', value })
    return result
  }

  /** A result that cannot be stored stays in memory, where the next snapshot will name it. */
  #encode(result: unknown): Json | undefined {
    try {
      return encodeValue(result, this.#blueprint, 'result')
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
