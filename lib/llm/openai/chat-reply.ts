import { isRecord } from '../../core/json.ts'
import type { TokenUsage } from '../../core/span.ts'
import type { ChatResponseChunk, FinishReason, ToolCall } from '../types.ts'
import { textOrEmpty } from './text-or-empty.ts'
import { ThinkFilter } from '../call/think-filter.ts'
import { ToolCallAssembler, type ToolCallFragment } from './tool-call-assembler.ts'

interface WireMessage {
  content?: string | { type?: string; text?: string }[] | null
  refusal?: string | null
  reasoning_content?: string | null
  tool_calls?: ToolCallFragment[] | null
}

/** A completion, or a chunk of one. Compatible servers leave out any part of it. */
export interface WireCompletion {
  id?: string
  model?: string
  choices?:
    | {
        index?: number
        delta?: WireMessage | null
        message?: WireMessage | null
        finish_reason?: string | null
      }[]
    | null
  usage?: { prompt_tokens?: number; completion_tokens?: number } | null
}

/** Builds one reply from a completion or from its chunks. */
export class ReplyAssembler {
  /** The answer so far, without any reasoning. */
  text = ''
  id: string | undefined
  model: string | undefined
  finishReason: FinishReason | undefined
  usage: TokenUsage | undefined
  /** Known once the reply has been finished. */
  toolCalls: ToolCall[] = []
  readonly #thinkFilter = new ThinkFilter()
  readonly #calls = new ToolCallAssembler()
  #reasoning: string | undefined

  /** Returns the text that this payload adds to the answer. */
  add({ id, model, choices, usage }: WireCompletion): string {
    this.id ||= id
    this.model ||= model
    if (usage) {
      this.usage = {
        inputTokens: usage.prompt_tokens ?? 0,
        outputTokens: usage.completion_tokens ?? 0,
      }
    }
    const choice = objectsIn(choices).find(({ index }) => !index)
    if (choice?.finish_reason) this.finishReason = choice.finish_reason
    const message = choice?.delta ?? choice?.message
    if (!message) return ''

    if (typeof message.reasoning_content === 'string') {
      this.#reasoning = (this.#reasoning ?? '') + message.reasoning_content
    }
    for (const call of objectsIn(message.tool_calls)) this.#calls.add(call, !choice?.delta)
    const delta = this.#thinkFilter.push(textOf(message))
    this.text += delta
    return delta
  }

  /** The last chunk: any text still held back, and all that is known only at the end. */
  finish(): ChatResponseChunk {
    const delta = this.#thinkFilter.flush()
    this.text += delta
    this.toolCalls = this.#calls.finish()
    const options: ChatResponseChunk['options'] = {}
    if (this.toolCalls.length > 0) options.toolCall = this.toolCalls
    if (this.#reasoning !== undefined) options.reasoningContent = this.#reasoning
    return {
      delta,
      ...(Object.keys(options).length > 0 && { options }),
      finishReason: this.finishReason,
      usage: this.usage,
    }
  }
}

function textOf({ content, refusal }: WireMessage): string {
  if (!Array.isArray(content)) return textOrEmpty(content) || textOrEmpty(refusal)
  return objectsIn(content)
    .map((part) => (part.type === 'text' ? textOrEmpty(part.text) : ''))
    .join('')
}

/** The wire types say what servers mean to send. Anything else in a list is passed over. */
function objectsIn<Item>(list: Item[] | null | undefined): Item[] {
  return Array.isArray(list) ? list.filter(isRecord) : []
}
