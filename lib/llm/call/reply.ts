import type { TokenUsage } from '../../core/span.ts'
import { extractText } from '../extract-text.ts'
import { endlessReplyError } from '../errors/model-error.ts'
import type { ChatMessage, ChatParams, ChatResponseChunk, FinishReason } from '../types.ts'
import { withRaw } from '../with-raw.ts'
import type { Profile } from './profile.ts'
import type { ReplyPart } from './provider.ts'
import { ThinkFilter } from './think-filter.ts'
import { WrittenCallFilter } from './written-call-filter.ts'

type Options = NonNullable<ChatMessage['options']>

/** Many times what any model can write in one reply. */
const longestReplyBytes = 16 * 1024 * 1024

/** Sorts what a provider sends into the answer, reasoning and tool calls. */
export class Reply {
  /** The answer so far. */
  text = ''
  options: Options | undefined
  finishReason: FinishReason | undefined
  usage: TokenUsage | undefined
  id: string | undefined
  model: string | undefined
  isRelayed = false
  readonly #profile: Profile
  readonly #toolNames: string[] | undefined
  readonly #thoughts: ThinkFilter
  readonly #maxBytes: number
  #written: WrittenCallFilter | undefined
  #bytes = 0
  #raw: unknown

  constructor(profile: Profile, params: ChatParams, maxBytes = Infinity) {
    const { messages } = params
    this.#profile = profile
    this.#maxBytes = Math.min(maxBytes, longestReplyBytes)
    this.#toolNames = toolsKnownIn(params)
    this.#written = this.#toolNames && new WrittenCallFilter(this.#toolNames)
    this.#thoughts = new ThinkFilter({
      opensInThought: profile.opensInThought,
      isTopic: () => messages.some(({ content }) => extractText(content).includes('think>')),
    })
  }

  /** Returns the chunk that this part adds, if it adds one. */
  add(part: ReplyPart): ChatResponseChunk | undefined {
    const { text, reasoning = '', heldBytes = 0, raw } = part
    this.#note(part)
    this.#bytes += heldBytes + (text ? Buffer.byteLength(text) : 0)
    if (reasoning) this.#bytes += Buffer.byteLength(reasoning)
    if (this.#bytes > this.#maxBytes) {
      throw endlessReplyError(this.#profile.provider.callee(), this.#maxBytes)
    }

    const thoughts = this.#thoughts
    if (reasoning) thoughts.expectAnswer()
    let delta = text ? thoughts.push(text) : ''
    const retract = thoughts.takeRetraction() || part.retracts ? this.#retract() : ''
    if (delta && this.#written) delta = this.#written.push(delta)
    this.text += delta
    const reasoningDelta = reasoning + thoughts.takeThought()
    if (!delta && !reasoningDelta && !retract) return undefined
    const chunk: ChatResponseChunk = { delta }
    if (reasoningDelta) chunk.reasoningDelta = reasoningDelta
    if (retract) chunk.retract = retract
    return withRaw(chunk, raw)
  }

  /** The last chunk: any text still held back, and all that is known only at the end. */
  finish(): ChatResponseChunk {
    const wasCut = this.finishReason === 'length'
    const rest = this.#thoughts.flush(wasCut)
    this.#profile.opensInThought = this.#thoughts.openedInThought
    const { text: delta = rest, calls = [] } = this.#written?.finish(rest) ?? {}
    this.text += delta
    // Some servers find the calls in the text, and leave them there as well.
    if (calls.length > 0 && !this.options?.toolCall) {
      this.options = { ...this.options, toolCall: calls }
      if (!wasCut) this.finishReason = 'tool_calls'
    }
    if (wasCut && this.options) this.options = withCutCallMarked(this.options)
    const { options, finishReason, usage } = this
    const chunk = { delta, ...(options && { options }), finishReason, usage }
    return withRaw<ChatResponseChunk>(chunk, this.#raw)
  }

  #note({ options, finishReason, usage, id, model, isRelayed, raw }: ReplyPart): void {
    if (options) this.options = merged(this.options, options)
    if (finishReason) this.finishReason = finishReason
    // A prompt always has tokens, so zeros are from a server that does not count.
    if (usage && usage.inputTokens + usage.outputTokens > 0) this.usage = usage
    if (isRelayed) this.isRelayed = true
    this.id ||= id
    this.model ||= model
    this.#raw = raw ?? this.#raw
  }

  #retract(): string {
    const { text } = this
    this.text = ''
    this.#written = this.#toolNames && new WrittenCallFilter(this.#toolNames)
    return text
  }
}

/** The tools that the model has heard of, if any. It may write a call even when offered none. */
function toolsKnownIn({ tools = [], messages, responseFormat }: ChatParams): string[] | undefined {
  const used = responseFormat ? [] : messages.flatMap(({ options }) => options?.toolCall ?? [])
  const names = [...tools.map(({ metadata }) => metadata), ...used].map(({ name }) => name)
  return names.length > 0 ? [...new Set(names)] : undefined
}

/** A call that was cut off right after its name must not pass for one that takes no arguments. */
function withCutCallMarked(options: Options): Options {
  const { toolCall = [] } = options
  const last = toolCall.at(-1)
  if (!last || Object.keys(last.input).length > 0) return options
  return { ...options, toolCall: toolCall.with(-1, { ...last, input: '{' }) }
}

/** Some models repeat a call as its arguments grow, so the latest version of each id wins. */
function merged(earlier: Options = {}, later: Options): Options | undefined {
  const added = later.toolCall ?? []
  const kept = earlier.toolCall?.filter(({ id }) => !id || !added.some((call) => call.id === id))
  const calls = [...(kept ?? []), ...added]
  const entries = Object.entries({
    ...earlier,
    ...later,
    toolCall: calls.length > 0 ? calls : undefined,
  }).filter(([, value]) => value !== undefined)
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}
