import { isDeepStrictEqual } from 'node:util'
import { isFlowhostError } from '../../core/error.ts'
import { extractText } from '../extract-text.ts'
import {
  isWorthHalving,
  promptBudget,
  startsTurn,
  withoutOldTurns,
} from '../window/fit-messages.ts'
import { type Advice, adviceOf, tooLongError } from '../errors/model-error.ts'
import { estimateMessageTokens, estimateToolTokens, fewestTokens } from '../window/tokens.ts'
import type { ChatMessage, ChatParams, ChatResponseChunk } from '../types.ts'
import {
  inPlainTurns,
  repaired,
  withoutProviderData,
  withReasoningOnAll,
  withWholeCharacters,
} from './conversation.ts'
import { hasImage, withUsableImages } from './images.ts'
import type { Profile } from './profile.ts'

const aboutImages = /image|vision|multimodal|content.{0,30}must be a string/i
const missesReasoning =
  /reasoning_content.{0,60}(passed back|missing)|missing.{0,5}reasoning_content/i
const aboutProviderData = /signature|encrypted|reasoning|thinking|extra_content|Item with id/i
const aboutTurns =
  /signature|reasoning_content|thinking|tool.?(call|use|result|config)|function.?(call|response)|\broles?\b|alternate|system (message|prompt|instruction)|developer instruction|first message/i
/** No model's window is smaller, so a lower count is not one of a prompt that was cut. */
const smallestWindow = 256

/** The messages of one call. When the model refuses them, it finds what to do without. */
export class Prompt {
  messages: ChatMessage[]
  readonly #profile: Profile
  readonly #tools: ChatParams['tools']
  readonly #notices = new Set<string>()
  #sent: ChatMessage[] = []
  #refusedImages: 'earlier' | 'all' | undefined
  #timesShrunk = 0
  #addedReasoning = false

  constructor(profile: Profile, { messages, tools }: ChatParams) {
    this.#profile = profile
    this.#tools = tools
    this.messages = repaired(messages)
  }

  async toSend(): Promise<ChatMessage[]> {
    const { truncates, contextWindow } = this.#profile.facts
    const currentTurn = this.messages.findLastIndex(startsTurn)
    this.#sent = [...this.messages]
    for (const [index, original] of this.messages.entries()) {
      if (!hasImage(original)) continue
      const isEarlier = index < currentTurn
      const { message, reasons } = await withUsableImages(original, this.#objection(isEarlier))
      this.#sent[index] = message
      // The user heard of earlier images in their own turn.
      if (isEarlier && !this.#refusedImages) continue
      const which = isEarlier ? 'An earlier image' : 'An image'
      for (const reason of reasons) this.#notices.add(`${which} was left out: ${reason}.`)
    }
    // The estimate errs high, and a prompt that fits must not be refused.
    if (truncates === 'surely' && this.#tokens() * 0.75 > contextWindow) {
      throw tooLongError(this.#profile.provider.callee())
    }
    return this.#sent
  }

  /** Changes the prompt so that it may get past `error`. False if nothing would help. */
  giveWay(error: unknown): boolean {
    const advice = adviceOf(error)
    const { said = '', lacks } = advice
    if (isFlowhostError(error, 'context_length_exceeded')) return this.#shrink(advice)
    const hasCrashed = isFlowhostError(error, 'model_unavailable')
    const isRefused = isFlowhostError(error, 'model_rejected_request') && lacks !== 'tools'
    if (!hasCrashed && !isRefused) return false
    if (this.#change(withWholeCharacters(this.messages))) return true
    if (hasCrashed) return /image/i.test(said) && this.#dropImages()
    return (
      (aboutImages.test(said) && this.#dropImages()) ||
      (missesReasoning.test(said) && this.#addReasoning()) ||
      (aboutProviderData.test(said) && this.#change(withoutProviderData(this.messages))) ||
      (aboutTurns.test(said) && this.#change(inPlainTurns(this.messages))) ||
      // Servers have too many ways to refuse an image, and one would spoil every later turn.
      this.#dropImages()
    )
  }

  /** What the user must know about the reply that ends in this chunk. */
  noticesFor({ usage, options }: ChatResponseChunk): Set<string> {
    const { model, truncates, contextWindow, callsTools } = this.#profile.facts
    if (callsTools === false && this.#tools?.length && !options?.toolCall) {
      this.#notices.add(`"${model}" cannot call tools, so it answered without them.`)
    }
    const read = usage?.inputTokens ?? 0
    const isFull = truncates === 'surely' && read >= contextWindow
    if (isFull || (truncates && read >= smallestWindow && read < this.#fewestTokens(read))) {
      this.#notices.add(
        `The model's server read only ${read} tokens of a longer prompt, so the answer may miss something. Give the server a larger window, or set MODEL_CONTEXT_WINDOW to the one that it has.`,
      )
    }
    return this.#notices
  }

  /** Why the images of an earlier turn, or of this one, cannot be sent at all. */
  #objection(isEarlier: boolean): string | undefined {
    if (this.#profile.facts.seesImages === false) return 'this model cannot see images'
    const wereRefused = isEarlier ? this.#refusedImages : this.#refusedImages === 'all'
    return wereRefused ? 'the model refused it' : undefined
  }

  #tokens(): number {
    return estimateMessageTokens(this.#sent) + estimateToolTokens(this.#tools)
  }

  #fewestTokens(atLeast: number): number {
    const texts = this.#sent.map(({ content }) => extractText(content))
    const couldBeMore = texts.reduce((sum, { length }) => sum + length, 0) > atLeast * 4
    return couldBeMore ? fewestTokens(texts.join(' ')) : 0
  }

  #change(messages: ChatMessage[]): boolean {
    if (isDeepStrictEqual(messages, this.messages)) return false
    this.messages = messages
    return true
  }

  /** Only once, since the other remedies take it out again. */
  #addReasoning(): boolean {
    if (this.#addedReasoning) return false
    this.#addedReasoning = true
    return this.#change(withReasoningOnAll(this.messages))
  }

  /** A server seldom says which image it means, and the new one matters most. */
  #dropImages(): boolean {
    const first = this.#sent.findIndex(hasImage)
    if (first === -1) return false
    this.#refusedImages = first < this.#sent.findLastIndex(startsTurn) ? 'earlier' : 'all'
    return true
  }

  /** Gives up history and the middle of tool results, but none of the words of the request. */
  #shrink(advice: Advice): boolean {
    // An image counts little in tokens, so a limit that names none is one on bytes.
    if (!/token|context/i.test(advice.said ?? 'token') && this.#dropImages()) return true
    const tokens = this.#tokens()
    if (this.#timesShrunk++ > 0 && !isWorthHalving(tokens)) return false
    const room = promptBudget(this.#profile.facts)
    const budget = (room < tokens ? room : tokens / 2) - estimateToolTokens(this.#tools)
    const fitted = withoutOldTurns(this.messages, budget)
    if (estimateMessageTokens(fitted) <= budget && this.#change(fitted)) {
      this.#notices.add('The conversation was too long for the model, so some of it was left out.')
      return true
    }
    advice.promptTokens = tokens
    return false
  }
}
