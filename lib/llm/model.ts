import { extractText } from './extract-text.ts'
import type {
  ChatParams,
  ChatResponse,
  ChatResponseChunk,
  CompletionParams,
  CompletionResponse,
  LLM,
  ModelMetadata,
} from './types.ts'
import { withRaw } from './with-raw.ts'

export type ChatReply = ChatResponse | AsyncIterable<ChatResponseChunk>

/** An `LLM` without its overloads. It gives a stream exactly when one is asked for. */
export interface ModelCore {
  metadata(): ModelMetadata
  learn?(): Promise<void>
  chat(params: ChatParams & { stream: boolean }): Promise<ChatReply>
}

const brand = Symbol.for('flowhost.Model')

/** An `LLM` whose calls already end in a `ModelCall`, so that it needs no further wrapping. */
export class Model implements LLM {
  readonly #core: ModelCore

  constructor(core: ModelCore) {
    this.#core = core
    Object.defineProperty(this, brand, { value: true })
  }

  get metadata(): ModelMetadata {
    return this.#core.metadata()
  }

  /** Asks the model's server for its name and window, which are guesses until the first call. */
  async learn(): Promise<void> {
    await this.#core.learn?.()
  }

  chat(params: ChatParams & { stream: true }): Promise<AsyncIterable<ChatResponseChunk>>
  chat(params: ChatParams & { stream?: false }): Promise<ChatResponse>
  async chat(params: ChatParams & { stream?: boolean }): Promise<ChatReply> {
    return this.#core.chat({ ...params, stream: params.stream ?? false })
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
}

export function isModel(value: object): value is Model {
  return brand in value
}

/** `llm.chat`, for a caller that passes `stream` on without knowing its value. */
export function chatWith(llm: LLM, params: ChatParams & { stream: boolean }): Promise<ChatReply> {
  return params.stream
    ? llm.chat({ ...params, stream: true })
    : llm.chat({ ...params, stream: false })
}

function toCompletion(
  text: string,
  { finishReason, usage, retract, raw }: Partial<ChatResponseChunk>,
): CompletionResponse {
  return withRaw<CompletionResponse>(
    { text, finishReason, usage, ...(retract && { retract }) },
    raw,
  )
}

async function* toCompletions(
  chunks: AsyncIterable<ChatResponseChunk>,
): AsyncGenerator<CompletionResponse> {
  for await (const chunk of chunks) yield toCompletion(chunk.delta, chunk)
}
