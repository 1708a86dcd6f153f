import type { TokenUsage } from '../../core/span.ts'
import type { ReplyPart } from '../call/provider.ts'
import { newCallId, parseArguments } from '../tool-call.ts'
import type { FinishReason, ToolCall } from '../types.ts'
import type { Block, Ending, Part, TokenCount } from './specification.ts'

/** Reads the parts of one reply of an AI SDK model. */
export class AiSdkReply {
  /** Whether the model has said why it stopped. */
  isFinished = false
  readonly #blocks = new Map<string, Block>()
  readonly #calls: ToolCall[] = []
  #hasReasoning = false

  read(part: Part): ReplyPart {
    switch (part.type) {
      case 'text':
      case 'text-start':
      case 'text-delta':
      case 'text-end': {
        const text = part.delta ?? part.text ?? ''
        const block = this.#blockOf('text', part)
        block.length = (block.length ?? 0) + text.length
        return { text, raw: part }
      }
      case 'reasoning':
      case 'reasoning-start':
      case 'reasoning-delta':
      case 'reasoning-end': {
        const reasoning = part.delta ?? part.text ?? ''
        const block = this.#blockOf('reasoning', part)
        const gap = reasoning && !block.text && this.#hasReasoning ? '\n\n' : ''
        block.text = (block.text ?? '') + reasoning
        this.#hasReasoning ||= reasoning !== ''
        return { reasoning: gap + reasoning, raw: part }
      }
      case 'tool-input-delta':
        return { heldBytes: Buffer.byteLength(part.delta ?? '') }
      case 'tool-call':
        return this.#addCall(part)
      case 'response-metadata':
        return { id: part.id, model: part.modelId }
      case 'finish':
        return this.#conclude(part)
      default:
        return {}
    }
  }

  /** `key` is where the model's own data goes. */
  finish(key: string): ReplyPart {
    const blocks = [...this.#blocks.values()]
    const isWanted = blocks.some(
      ({ type, providerOptions }) => providerOptions || type === 'reasoning',
    )
    // Through JSON, as providers leave `undefined` in their data.
    const providerData = isWanted ? { [key]: JSON.parse(JSON.stringify(blocks)) } : undefined
    return { options: { toolCall: this.#calls, providerData } }
  }

  #blockOf(type: Block['type'], { type: kind, id, providerMetadata }: Part): Block {
    const isWhole = kind === type
    const key = isWhole ? `${this.#blocks.size}` : `${type} ${id}`
    let block = this.#blocks.get(key)
    if (!block) this.#blocks.set(key, (block = { type }))
    for (const provider in providerMetadata) {
      const all = (block.providerOptions ??= {})
      all[provider] = { ...all[provider], ...providerMetadata[provider] }
    }
    return block
  }

  #addCall(part: Part): ReplyPart {
    if (part.providerExecuted) return {}
    const { toolCallId: id, toolName: name = '', input = '' } = part
    const isNew = id && !this.#calls.some((call) => call.id === id)
    this.#blockOf('tool-call', part)
    this.#calls.push({ id: isNew ? id : newCallId(), name, input: parseArguments(input) })
    return { heldBytes: name.length }
  }

  #conclude(part: Part): ReplyPart {
    const { finishReason: given = 'unknown' } = part
    const { unified, raw } = typeof given === 'string' ? { unified: given, raw: given } : given
    // Several providers add a `finish` of their own, with no reason, to a stream that was cut off.
    this.isFinished = unified === 'other' ? raw !== undefined : unified !== 'unknown'
    return { finishReason: toFinishReason(unified, raw), usage: usageOf(part), raw: part }
  }
}

function toFinishReason(unified: string, raw: string | undefined): FinishReason {
  if (unified === 'interrupted') return 'error'
  return unified === 'other' && raw ? raw : unified.replace('-', '_')
}

function usageOf({ usage }: Ending): TokenUsage {
  const total = (count: TokenCount): number =>
    (typeof count === 'object' ? count.total : count) || 0
  const inputTokens = total(usage?.inputTokens)
  // Version 2 leaves Gemini's reasoning out of the output, but not out of the total.
  const outputTokens = Math.max(total(usage?.outputTokens), total(usage?.totalTokens) - inputTokens)
  return { inputTokens, outputTokens }
}
