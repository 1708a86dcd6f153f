import { isFlowhostError } from '../../core/error.ts'
import { type Span, startSpan } from '../../core/span.ts'
import type { ChatResponse, ChatResponseChunk } from '../types.ts'
import { withRaw } from '../with-raw.ts'
import type { ChatRequest } from '../openai/chat-request.ts'
import { interruptedError, unreadableError } from '../model-error.ts'
import type { ModelServer } from '../openai/model-server.ts'
import { ReplyAssembler } from '../openai/chat-reply.ts'
import type { ResponseBody } from '../openai/response-body.ts'
import type { Retries } from './retries.ts'

/** One request for a reply, with its retries and its span. */
export class ChatCall {
  readonly #server: ModelServer
  readonly #request: ChatRequest
  readonly #signal: AbortSignal | undefined
  readonly #retries: Retries
  readonly #span: Span
  #reply = new ReplyAssembler()
  #asksForUsage = true

  constructor(server: ModelServer, request: ChatRequest, signal: AbortSignal | undefined) {
    this.#server = server
    this.#request = request
    this.#signal = signal
    this.#retries = server.retries(signal)
    this.#span = startSpan({
      kind: 'model',
      name: request.model,
      input: request.messages,
      attributes: {
        ...server.attributes,
        'gen_ai.request.model': request.model,
        'gen_ai.request.temperature': request.temperature ?? undefined,
      },
    })
  }

  async whole(): Promise<ChatResponse> {
    try {
      const payload = await this.#retries.run(async () => {
        const body = await this.#open(false)
        const json = await body.json()
        if (!Array.isArray(json.choices)) throw unreadableError(body.callee)
        return json
      })
      this.#reply.add(payload)
      const { delta, options, ...outcome } = this.#reply.finish()
      const message = { role: 'assistant' as const, content: this.#reply.text }
      this.#end()
      return withRaw<ChatResponse>(
        { message: options ? { ...message, options } : message, ...outcome },
        payload,
      )
    } catch (error) {
      this.#end(error)
      throw error
    }
  }

  /** Rejects if the server refuses the request; later failures come from the iterator. */
  async stream(): Promise<AsyncIterable<ChatResponseChunk>> {
    try {
      return this.#chunks(await this.#retries.run(() => this.#open(true)))
    } catch (error) {
      this.#end(error)
      throw error
    }
  }

  async *#chunks(first: ResponseBody): AsyncGenerator<ChatResponseChunk> {
    let failure: unknown
    try {
      for (let body = first; ; body = await this.#retries.run(() => this.#open(true))) {
        const reply = (this.#reply = new ReplyAssembler())
        let last: unknown
        try {
          for await (const batch of body.events()) {
            for (const payload of batch) {
              last = payload
              const delta = reply.add(payload)
              if (delta) yield withRaw<ChatResponseChunk>({ delta }, payload)
            }
          }
          if (!body.complete) throw interruptedError(body.callee)
        } catch (error) {
          const onlyTheEndIsLost = reply.finishReason && isFlowhostError(error, 'model_interrupted')
          if (!onlyTheEndIsLost) {
            // A second attempt would say something else, after words that were already shown.
            if (reply.text) throw error
            await this.#retries.waitOrThrow(error)
            continue
          }
        }
        return yield withRaw(reply.finish(), last)
      }
    } catch (error) {
      failure = error
      throw error
    } finally {
      this.#end(failure)
    }
  }

  async #open(stream: boolean): Promise<ResponseBody> {
    const usage = stream && this.#asksForUsage ? { stream_options: { include_usage: true } } : {}
    const body = { ...usage, ...this.#request, stream }
    try {
      return await this.#span.run(() =>
        this.#server.open({
          model: body.model,
          variable: 'MODEL',
          timeout: stream ? 120_000 : 300_000,
          signal: this.#signal,
          send: (client, options) => client.chat.completions.create(body, options),
        }),
      )
    } catch (error) {
      const refusedUsage =
        isFlowhostError(error, 'model_rejected_request') && /stream_options/.test(error.message)
      if (!refusedUsage || !this.#asksForUsage) throw error
      this.#asksForUsage = false
      return this.#open(stream)
    }
  }

  #end(error?: unknown): void {
    const { id, model, finishReason, usage, text, toolCalls } = this.#reply
    const calls = toolCalls.map(({ id, name, input }) => ({
      id,
      function: { name, arguments: input },
    }))
    this.#span.end({
      error,
      usage,
      output: { role: 'assistant', content: text, ...(calls.length > 0 && { tool_calls: calls }) },
      attributes: {
        'gen_ai.response.id': id,
        'gen_ai.response.model': model,
        'gen_ai.response.finish_reasons': finishReason ? [finishReason] : undefined,
      },
    })
  }
}
