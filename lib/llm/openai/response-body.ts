import { createParser } from 'eventsource-parser'
import { isRecord } from '../../core/json.ts'
import type { Deadline } from '../deadline.ts'
import { parseJson } from '../find-json.ts'
import { type Callee, interruptedError, rejectionError, unreadableError } from '../model-error.ts'

type Payload = Record<string, unknown>

/**
 * Reads a model server's answer. The `openai` client's own reader is not used, because it ends
 * quietly on an abort and hides `[DONE]`, so a cut-off stream would pass for a finished one.
 */
export class ResponseBody {
  readonly callee: Callee
  /** Whether the server marked the end of its answer. */
  complete = false
  readonly #reader: ReadableStreamDefaultReader<Uint8Array> | undefined
  readonly #deadline: Deadline
  readonly #decoder = new TextDecoder()

  constructor(response: Response, deadline: Deadline, callee: Callee) {
    this.callee = callee
    this.#reader = response.body?.getReader()
    this.#deadline = deadline
    deadline.suspend()
  }

  async json(): Promise<Payload> {
    try {
      return this.#parse(await this.#readRest())
    } finally {
      this.#deadline.release()
    }
  }

  /** The stream's events, in the batches that the network delivers. */
  async *events(): AsyncGenerator<Iterable<Payload>> {
    const batch: string[] = []
    const parser = createParser({ onEvent: ({ data }) => batch.push(data) })
    try {
      let text = await this.#read()
      while (text?.trim() === '') text = await this.#read()
      // Some servers ignore `stream` and send the whole answer.
      if (text && /^\s*[{<]/.test(text)) {
        this.complete = true
        return yield [this.#parse(text + (await this.#readRest()))]
      }
      while (!this.complete) {
        parser.feed(text ?? '\n\n')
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
      this.#deadline.signal.throwIfAborted()
      if (data.startsWith('[DONE]')) this.complete = true
      if (this.complete || (last && parseJson(data) === undefined)) return
      if (data) yield this.#parse(data)
    }
  }

  #parse(text: string): Payload {
    const payload = parseJson(text)
    if (!isRecord(payload)) throw unreadableError(this.callee)
    if (payload.error) throw rejectionError({ body: payload.error }, this.callee)
    return payload
  }

  async #read(): Promise<string | undefined> {
    this.#deadline.restart()
    try {
      const bytes = (await this.#reader?.read())?.value
      return bytes && this.#decoder.decode(bytes, { stream: true })
    } catch {
      this.#deadline.signal.throwIfAborted()
      throw interruptedError(this.callee)
    } finally {
      this.#deadline.suspend()
    }
  }

  async #readRest(): Promise<string> {
    let all = ''
    for (let text; (text = await this.#read()) !== undefined;) all += text
    return all
  }

  /** Cancelling drops the socket, so after `[DONE]` the body gets time to end and be reused. */
  #close(): void {
    this.#deadline.release()
    const cancel = (): void => void this.#reader?.cancel().catch(() => {})
    if (!this.complete) return cancel()
    const timer = setTimeout(cancel, 1000).unref()
    this.#reader?.read().then(
      ({ done }) => done && clearTimeout(timer),
      () => clearTimeout(timer),
    )
  }
}
