import { scopedSignal } from '../../core/scope.ts'
import { untilAborted } from '../deadline.ts'
import { extractText } from '../extract-text.ts'
import type {
  ChatParams,
  ChatResponse,
  ChatResponseChunk,
  CompletionParams,
  CompletionResponse,
  LLM,
} from '../types.ts'
import { withRaw } from '../with-raw.ts'
import { ChatCall } from '../call/model-call.ts'
import { chatRequest, type SamplingOptions } from './chat-request.ts'
import { defaultModel, discoverModel, guessContextWindow } from '../model-catalogue.ts'
import { ModelError } from '../model-error.ts'
import { type ConnectionOptions, fromEnvironment, ModelServer } from './model-server.ts'

export interface OpenAIOptions extends ConnectionOptions, SamplingOptions {
  /** Default: `MODEL`; or else the first chat model that a compatible server lists. */
  model?: string
  /** In tokens. Default: `MODEL_CONTEXT_WINDOW`, or else a guess from the model's name. */
  contextWindow?: number
}

/** A chat model on OpenAI or on any compatible server. */
export class OpenAI implements LLM {
  readonly #options: OpenAIOptions
  readonly #server: ModelServer
  #discovery: Promise<void> | undefined
  #discoveredModel: string | undefined
  #statedWindow = Infinity

  constructor(options: OpenAIOptions | string = {}) {
    this.#options = typeof options === 'string' ? { model: options } : options
    this.#server = new ModelServer(this.#options)
  }

  get model(): string {
    return this.#knownModel ?? defaultModel
  }

  get metadata(): LLM['metadata'] {
    const configured = this.#options.contextWindow ?? fromEnvironment('MODEL_CONTEXT_WINDOW')
    const window = Number(configured) > 0 ? Number(configured) : guessContextWindow(this.model)
    return { model: this.model, contextWindow: Math.min(window, this.#statedWindow) }
  }

  chat(params: ChatParams & { stream: true }): Promise<AsyncIterable<ChatResponseChunk>>
  chat(params: ChatParams & { stream?: false }): Promise<ChatResponse>
  async chat(
    params: ChatParams & { stream?: boolean },
  ): Promise<ChatResponse | AsyncIterable<ChatResponseChunk>> {
    const signal = scopedSignal(params.signal)
    const { isOpenAI } = this.#server
    if (!this.#knownModel && !isOpenAI) await untilAborted(this.#discover(), signal)
    const request = chatRequest(this.model, params, this.#options, isOpenAI)
    const call = new ChatCall(this.#server, request, signal)
    try {
      return await (params.stream ? call.stream() : call.whole())
    } catch (error) {
      if (error instanceof ModelError) this.#learnFrom(error)
      throw error
    }
  }

  complete(params: CompletionParams & { stream: true }): Promise<AsyncIterable<CompletionResponse>>
  complete(params: CompletionParams & { stream?: false }): Promise<CompletionResponse>
  async complete({
    prompt,
    stream,
    ...rest
  }: CompletionParams & { stream?: boolean }): Promise<
    CompletionResponse | AsyncIterable<CompletionResponse>
  > {
    const params: ChatParams = { ...rest, messages: [{ role: 'user', content: prompt }] }
    if (stream) return toCompletions(await this.chat({ ...params, stream }))
    const response = await this.chat(params)
    return toCompletion(extractText(response.message.content), response)
  }

  get #knownModel(): string | undefined {
    return this.#options.model || fromEnvironment('MODEL') || this.#discoveredModel
  }

  #discover(): Promise<void> {
    return (this.#discovery ??= discoverModel(this.#server).then((model) => {
      this.#discoveredModel = model
    }))
  }

  #learnFrom({ code, advice }: ModelError): void {
    this.#statedWindow = advice.contextWindow ?? this.#statedWindow
    if (code !== 'model_not_found' && code !== 'model_unreachable') return
    // The server may come back with another model.
    this.#discovery = this.#discoveredModel = undefined
  }
}

/** Short for `new OpenAI(...)`. */
export function openai(options?: OpenAIOptions | string): OpenAI {
  return new OpenAI(options)
}

function toCompletion(text: string, source: ChatResponse | ChatResponseChunk): CompletionResponse {
  const { finishReason, usage, raw } = source
  return withRaw<CompletionResponse>({ text, finishReason, usage }, raw)
}

async function* toCompletions(
  chunks: AsyncIterable<ChatResponseChunk>,
): AsyncGenerator<CompletionResponse> {
  for await (const chunk of chunks) yield toCompletion(chunk.delta, chunk)
}
