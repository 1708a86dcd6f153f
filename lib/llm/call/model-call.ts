import { randomUUID } from 'node:crypto'
import { FlowhostError, isFlowhostError } from '../../core/error.ts'
import { currentScope, scopedSignal } from '../../core/scope.ts'
import { type Span, startSpan, type TokenUsage } from '../../core/span.ts'
import { untilAborted } from '../../core/deadline.ts'
import { adviceOf, emptyReplyError, gaveUpError, ModelError } from '../errors/model-error.ts'
import { notify } from '../notify.ts'
import type { ChatMessage, ChatParams, ChatResponse, ChatResponseChunk } from '../types.ts'
import { withRaw } from '../with-raw.ts'
import { Attempt } from './attempt.ts'
import type { Profile } from './profile.ts'
import { Prompt } from './prompt.ts'
import { Reply } from './reply.ts'
import { Retries } from './retries.ts'
import { spanMessage } from './span-message.ts'

declare module '../../core/scope.ts' {
  interface Scope {
    /** There is a fallback model, and asking it is quicker than retrying this one. */
    hasFallback?: boolean
    /** A model that is known to ignore tools must refuse them instead. */
    needsTools?: boolean
    /** Adds what the server knows, and every model must be told, to a prompt. */
    amendPrompt?: (messages: ChatMessage[]) => ChatMessage[]
  }
}

type Params = ChatParams & { stream: boolean }

const gaveUp = /^(error|abort|insufficient_system_resource|.*_error|.*malformed_function_call)$/i
const explainsSilence = new Set(['length', 'content_filter'])

/** One request for a reply, from any kind of model: its attempts, its news and its span. */
export class ModelCall {
  readonly #id = randomUUID()
  /** Kept, because a stream may be read from another scope. */
  readonly #scope = currentScope()
  readonly #profile: Profile
  readonly #params: Params
  readonly #prompt: Prompt
  readonly #retries: Retries
  readonly #span: Span
  #reply: Reply | undefined
  /** By the attempts before the current one. */
  #spent: TokenUsage | undefined
  #wasEmpty = false

  static async begin(profile: Profile, params: Params): Promise<ModelCall> {
    if (!Array.isArray(params.messages) || params.messages.length === 0) {
      throw new FlowhostError(
        'no_messages',
        'The model was given no messages. In a chat workflow, add userInput after chatHistory, which holds only the earlier turns.',
      )
    }
    const signal = scopedSignal(params.signal)
    await untilAborted(profile.provider.prepare?.(), signal)
    const { callsTools, model } = profile.facts
    if (callsTools === false && params.tools?.length && currentScope().needsTools) {
      const message = `"${model}" cannot call tools.`
      throw new ModelError('model_rejected_request', message, { lacks: 'tools' })
    }
    const messages = currentScope().amendPrompt?.(params.messages) ?? params.messages
    return new ModelCall(profile, { ...params, messages, signal })
  }

  private constructor(profile: Profile, params: Params) {
    const { model } = profile.facts
    const { maxRetries = this.#scope.hasFallback ? 0 : undefined } = profile.settings
    this.#profile = profile
    this.#params = params
    this.#prompt = new Prompt(profile, params)
    this.#retries = new Retries(maxRetries, params.signal)
    this.#span = startSpan({
      kind: 'model',
      name: model,
      input: this.#prompt.messages.map(spanMessage),
      attributes: { ...profile.provider.attributes?.(), 'gen_ai.request.model': model },
    })
  }

  async whole(): Promise<ChatResponse> {
    let last: ChatResponseChunk = { delta: '' }
    for await (last of await this.stream());
    const { options, finishReason, usage, raw } = last
    const message = { role: 'assistant' as const, content: this.#reply?.text ?? '' }
    return withRaw<ChatResponse>(
      { message: options ? { ...message, options } : message, finishReason, usage },
      raw,
    )
  }

  /** Rejects if the model refuses the request; later failures come from the iterator. */
  async stream(): Promise<AsyncIterable<ChatResponseChunk>> {
    try {
      return this.#chunks(await this.#open())
    } catch (error) {
      this.#end(error)
      throw error
    }
  }

  async #open(): Promise<Attempt> {
    for (;;) {
      const attempt = new Attempt(this.#profile, this.#params.stream, this.#params.signal)
      try {
        const messages = await this.#prompt.toSend()
        await this.#span.run(() => attempt.send({ ...this.#params, messages }))
        return attempt
      } catch (error) {
        attempt.close()
        await this.#recover(error)
      }
    }
  }

  async *#chunks(first: Attempt): AsyncGenerator<ChatResponseChunk> {
    let failure: unknown
    try {
      for (let attempt = first; ; attempt = await this.#open()) {
        const reply = new Reply(this.#profile, this.#params, this.#scope.maxReplyBytes)
        this.#spent = sumOf(this.#spent, this.#reply?.usage)
        this.#reply = reply
        let last: ChatResponseChunk | undefined
        try {
          for (let batch; !(batch = await attempt.next()).done;) {
            for (const part of batch.value) {
              attempt.signal.throwIfAborted()
              const chunk = reply.add(part)
              if (chunk) yield this.#announced(chunk)
            }
          }
          last = this.#finish(reply)
        } catch (error) {
          attempt.close()
          // A second attempt would say something else, after words that were already shown.
          if (this.#params.stream && reply.text.trim()) throw error
          await this.#recover(error)
          continue
        } finally {
          attempt.close(last !== undefined)
        }
        return yield this.#announced(last)
      }
    } catch (error) {
      failure = error
      throw error
    } finally {
      this.#end(failure)
    }
  }

  #announced(chunk: ChatResponseChunk): ChatResponseChunk {
    const { retract: text, reasoningDelta: delta } = chunk
    const callId = this.#id
    if (text) {
      const streamed = this.#params.stream
      this.#scope.onModelNews?.(
        streamed ? { kind: 'retract', callId, text } : { kind: 'reasoning', callId, delta: text },
      )
    }
    if (delta) this.#scope.onModelNews?.({ kind: 'reasoning', callId, delta })
    return chunk
  }

  #finish(reply: Reply): ChatResponseChunk {
    const { provider } = this.#profile
    const { finishReason = '' } = reply
    if (gaveUp.test(finishReason)) throw gaveUpError(provider.callee(), finishReason)
    const last = reply.finish()
    if (!reply.text.trim() && !last.options?.toolCall && !explainsSilence.has(finishReason)) {
      this.#onEmptyReply()
    }
    for (const text of this.#prompt.noticesFor(last)) notify(text, this.#scope)
    return last
  }

  /** Asks once more. After that a stream fails, but code that reads a whole reply may expect it. */
  #onEmptyReply(): void {
    const transient = !this.#wasEmpty && this.#retries.remain
    const error = emptyReplyError(this.#profile.provider.callee(), transient)
    this.#wasEmpty = true
    if (transient || this.#params.stream || this.#scope.hasFallback) throw error
    notify(error.message, this.#scope)
  }

  /** Resolves when another attempt is worth making, and otherwise throws. */
  async #recover(error: unknown): Promise<void> {
    this.#params.signal?.throwIfAborted()
    const advice = adviceOf(error)
    this.#profile.learn(advice)
    if (advice.isFinal) throw error
    if (this.#prompt.giveWay(error)) return
    await this.#retries.waitOrThrow(error, (ms) => {
      const reason = isFlowhostError(error, 'model_rate_limited')
        ? "The model's rate limit was reached."
        : 'The model did not answer.'
      this.#scope.onModelNews?.({ kind: 'wait', callId: this.#id, ms, reason })
    })
  }

  #end(error?: unknown): void {
    const { id, model, finishReason, usage, text = '', options, isRelayed } = this.#reply ?? {}
    if (error instanceof Error && error !== this.#params.signal?.reason) {
      adviceOf(error).isFinal = true
    }
    this.#scope.onModelNews?.({ kind: 'end', callId: this.#id })
    this.#span.end({
      error,
      usage: sumOf(this.#spent, usage),
      isRepeat: isRelayed,
      output: spanMessage({ role: 'assistant', content: text, options }),
      attributes: {
        'gen_ai.response.id': id,
        'gen_ai.response.model': model,
        'gen_ai.response.finish_reasons': finishReason ? [finishReason] : undefined,
      },
    })
  }
}

function sumOf(a?: TokenUsage, b?: TokenUsage): TokenUsage | undefined {
  if (!a || !b) return a ?? b
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
  }
}
