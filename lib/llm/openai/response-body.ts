import { createParser } from 'eventsource-parser'
import { isRecord, parseJson } from '../../core/json.ts'
import {
  type Callee,
  endlessReplyError,
  interruptedError,
  unreadableError,
} from '../errors/model-error.ts'
import { rejectionError } from '../errors/rejection.ts'

export type Payload = Record<string, unknown>

/** Of one event or whole answer. The largest real ones are batches of embeddings. */
const longestPayload = 64 * 1024 * 1024

/**
 * Reads a model server's answer. The `openai` client's own reader is not used, because it ends
 * quietly on an abort and hides `[DONE]`, so a cut-off stream would pass for a finished one.
 */
export class ResponseBody {
  readonly callee: Callee
  /** Whether the end of the answer was marked. Setting it ends the reading. */
  complete = false
  /** Whether the answer came as one piece of JSON. */
  isWhole = false
  readonly #reader: ReadableStreamDefaultReader<Uint8Array> | undefined
  readonly #signal: AbortSignal
  readonly #decoder = new TextDecoder()
  #unparsed = 0

  constructor(response: Response, signal: AbortSignal, callee: Callee) {
    this.callee = callee
    this.#reader = response.body?.getReader()
    this.#signal = signal
  }

  async json(): Promise<Payload> {
    for await (const [payload] of this.payloads(false)) if (payload) return payload
    throw unreadableError(this.callee)
  }

  /** A batch for each piece that the network delivers: the events that it completes, if any. */
  async *payloads(expectsEvents: boolean): AsyncGenerator<Iterable<Payload>> {
    const batch: string[] = []
    const parser = createParser({ onEvent: ({ data }) => batch.push(data) })
    try {
      let text = await this.#read()
      for (; text?.trim() === ''; text = await this.#read()) yield []
      // Some servers ignore `stream` and send the whole answer.
      if (!expectsEvents || /^\s*[[{<]/.test(text ?? '')) {
        let all = ''
        for (; text !== undefined; text = await this.#read()) {
          all += text
          yield []
        }
        this.complete = this.isWhole = true
        return yield [this.#parse(all)]
      }
      while (!this.complete) {
        parser.feed(text ?? '\n\n')
        if (batch.length > 0) this.#unparsed = 0
        yield this.#parseBatch(batch.splice(0), text === undefined)
        if (text === undefined) return
        if (!this.complete) text = await this.#read()
      }
    } finally {
      this.#close()
    }
  }

  /** Lazy, so that the text before an error event is still delivered. */
  *#parseBatch(batch: string[], last: boolean): Generator<Payload> {
    for (const data of batch) {
      if (data.startsWith('[DONE]')) this.complete = true
      if (this.complete || (last && parseJson(data) === undefined)) return
      if (data) yield this.#parse(data)
    }
  }

  #parse(text: string): Payload {
    const json = parseJson(text)
    const payload: unknown = Array.isArray(json) ? json[0] : json
    if (!isRecord(payload)) throw unreadableError(this.callee)
    if (payload.error || payload.object === 'error' || payload.type === 'error') {
      throw rejectionError({ body: payload }, this.callee)
    }
    return payload
  }

  async #read(): Promise<string | undefined> {
    let bytes: Uint8Array | undefined
    try {
      bytes = (await this.#reader?.read())?.value
    } catch {
      this.#signal.throwIfAborted()
      throw interruptedError(this.callee)
    }
    this.#unparsed += bytes?.length ?? 0
    if (this.#unparsed > longestPayload) throw endlessReplyError(this.callee, longestPayload)
    return bytes && this.#decoder.decode(bytes, { stream: true })
  }

  /** Cancelling drops the socket, so after its last event the body gets time to end and be reused. */
  #close(): void {
    const cancel = (): void => void this.#reader?.cancel().catch(() => {})
    if (!this.complete) return cancel()
    const timer = setTimeout(cancel, 1000).unref()
    this.#reader?.read().then(
      ({ done }) => done && clearTimeout(timer),
      () => clearTimeout(timer),
    )
  }
}
