import { registerCodec } from '../../core/codec.ts'
import { fitMessages, promptBudget } from './fit-messages.ts'
import { Settings } from '../settings.ts'
import { toLLM } from '../to-model.ts'
import type { ChatMessage, ModelSource } from '../types.ts'

export interface ChatMemoryBufferOptions {
  /** Default: the model's context window, less room for an answer. */
  tokenLimit?: number
  chatHistory?: readonly ChatMessage[]
  /** The model whose window sets the default limit. Default: `Settings.llm`. */
  llm?: ModelSource
}

const brand = Symbol.for('flowhost.ChatMemoryBuffer')
const limitWithoutModel = 3000

/** A conversation that keeps everything, and hands out as much as fits a token budget. */
export class ChatMemoryBuffer {
  readonly tokenLimit: number
  #messages: ChatMessage[]

  constructor({ tokenLimit, chatHistory = [], llm }: ChatMemoryBufferOptions = {}) {
    this.tokenLimit = tokenLimit ?? defaultLimit(llm ?? Settings.llm)
    this.#messages = [...chatHistory]
    Object.defineProperty(this, brand, { value: true })
  }

  put(message: ChatMessage): void {
    this.#messages.push(message)
  }

  set(messages: readonly ChatMessage[] = []): void {
    this.#messages = [...messages]
  }

  reset(): void {
    this.#messages = []
  }

  /** The latest turns that fit the limit, after `transient` messages that are not stored. */
  getMessages(transient: readonly ChatMessage[] = []): ChatMessage[] {
    return fitMessages([...transient, ...this.#messages], this.tokenLimit)
  }

  getAllMessages(): ChatMessage[] {
    return [...this.#messages]
  }
}

function defaultLimit(llm: ModelSource | undefined): number {
  return llm ? promptBudget(toLLM(llm).metadata) : limitWithoutModel
}

registerCodec<ChatMemoryBuffer, ChatMemoryBufferOptions>({
  tag: 'ChatMemoryBuffer',
  matches: (value) => brand in value,
  encode: (memory) => ({ tokenLimit: memory.tokenLimit, chatHistory: memory.getAllMessages() }),
  decode: (options) => new ChatMemoryBuffer(options),
})
