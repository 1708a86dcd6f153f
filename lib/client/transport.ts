import { FlowhostError } from '../core/error.ts'
import { isRecord } from '../core/json.ts'
import type { Chat, Refusal } from '../protocol/api.ts'
import { answerFrames, type StreamFrame } from './answer-frames.ts'

export type Resolvable<T> = T | (() => T | PromiseLike<T>)

export interface FlowhostTransportOptions {
  /** The server's chat route. Default: `/api/chat`. */
  api?: string
  headers?: Resolvable<Record<string, string> | Headers>
  /** Added to each message's request, where the workflow's factory finds it. */
  body?: Resolvable<object>
  /** `include` sends the cookies of a server on another origin. */
  credentials?: 'omit' | 'same-origin' | 'include'
  fetch?: typeof fetch
}

export interface TransportMessage {
  id: string
  role: string
  metadata?: unknown
}

export interface TransportRequest {
  chatId: string
  abortSignal?: AbortSignal
  headers?: Record<string, string> | Headers
  body?: object
}

/**
 * A transport for the AI SDK's `useChat`. It sends only the new message, Stop ends the run on the
 * server, and an answer goes on after a lost connection or, with `resume`, after a reload.
 */
export class FlowhostTransport {
  readonly #options: FlowhostTransportOptions
  readonly #api: string
  /** By chat id. A message that overtook the cancel of the last answer would be refused. */
  readonly #cancelling = new Map<string, Promise<unknown>>()
  readonly #latest = new Map<string, TransportRequest>()

  constructor(options: FlowhostTransportOptions = {}) {
    this.#options = options
    this.#api = options.api ?? '/api/chat'
  }

  async sendMessages(
    request: TransportRequest & { messages: readonly TransportMessage[]; trigger?: string },
  ): Promise<ReadableStream<StreamFrame>> {
    const { chatId: id, messages, trigger, abortSignal } = request
    this.#latest.set(id, request)
    const parent = messages
      .slice(0, -1)
      .findLast(({ metadata }) => isRecord(metadata) && metadata.runId)
    const parentId = parent?.id ?? (messages.length > 1 ? undefined : null)
    const extra = { ...(await resolve(this.#options.body)), ...request.body }
    const body = JSON.stringify({ ...extra, id, message: messages.at(-1), parentId, trigger })
    await this.#cancelling.get(id)
    abortSignal?.throwIfAborted()

    // Stop does not abort it: only its response tells that there is a run to cancel.
    const sent = this.#fetch(this.#api, request, { method: 'POST', body })
    this.#cancelOnAbort(request, sent)
    return this.#frames(await sent, request)
  }

  async reconnectToStream(request: TransportRequest): Promise<ReadableStream<StreamFrame> | null> {
    this.#latest.set(request.chatId, request)
    const response = await this.#follow(request)
    if (!response) return null
    this.#cancelOnAbort(request, Promise.resolve(), { isResumed: true })
    return this.#frames(response, request)
  }

  #cancelOnAbort(
    request: TransportRequest,
    started: Promise<unknown>,
    { isResumed = false } = {},
  ): void {
    const { chatId, abortSignal } = request
    const cancel = async (): Promise<void> => {
      await started
      // `useChat` also aborts a resumed stream to resume again. That must not cancel the run.
      if (isResumed) await new Promise((resolve) => setTimeout(resolve))
      const latest = this.#latest.get(chatId)
      if (isResumed && latest !== request && !('messages' in (latest ?? {}))) return
      const path = `${this.#api}/${encodeURIComponent(chatId)}/cancel?running=true`
      await this.#fetch(path, request, { method: 'POST' })
    }
    const onAbort = (): void =>
      void this.#cancelling.set(
        chatId,
        cancel().catch(() => {}),
      )
    if (abortSignal?.aborted) onAbort()
    else abortSignal?.addEventListener('abort', onAbort, { once: true })
  }

  #frames(response: Response, request: TransportRequest): ReadableStream<StreamFrame> {
    const source = {
      reconnect: (lastEventId: string) => this.#follow(request, { 'Last-Event-ID': lastEventId }),
      stored: async (messageId: string) => {
        const path = `${this.#api}s/${encodeURIComponent(request.chatId)}`
        const chat = (await (await this.#fetch(path, request)).json()) as Chat
        return chat.messages.find(({ id }) => id === messageId)
      },
    }
    const frames = answerFrames(response, source, request.abortSignal)
    return new ReadableStream({
      async pull(controller) {
        const { done, value } = await frames.next()
        if (done) controller.close()
        else controller.enqueue(value)
      },
      cancel: () => void frames.return(undefined),
    })
  }

  async #follow(
    request: TransportRequest,
    headers?: Record<string, string>,
  ): Promise<Response | undefined> {
    const path = `${this.#api}/${encodeURIComponent(request.chatId)}/stream`
    const response = await this.#fetch(path, request, { headers })
    return response.status === 204 ? undefined : response
  }

  /** Throws the server's reason, in its words, for anything but success. */
  async #fetch(url: string, request: TransportRequest, init: RequestInit = {}): Promise<Response> {
    const { credentials, fetch: send = fetch } = this.#options
    const headers = new Headers(init.body ? { 'Content-Type': 'application/json' } : {})
    for (const given of [await resolve(this.#options.headers), request.headers, init.headers]) {
      new Headers(given).forEach((value, name) => headers.set(name, value))
    }
    const response = await send(url, { ...init, headers, credentials })
    if (response.ok && response.headers.get('content-type')?.startsWith('text/html')) {
      const message = `${url} answered with a web page. Check the "api" option, and whether a proxy asks for a sign-in.`
      throw new FlowhostError('http_error', message)
    }
    if (response.ok) return response
    const { error } = (await response.json().catch(() => ({}))) as Partial<Refusal>
    const message = error?.message ?? `The server answered with status ${response.status}.`
    throw new FlowhostError(error?.code ?? 'http_error', message)
  }
}

async function resolve<T>(value: Resolvable<T>): Promise<T> {
  return typeof value === 'function' ? (value as () => T)() : value
}
