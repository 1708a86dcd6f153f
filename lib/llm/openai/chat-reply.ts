import type { JsonObject } from '../../core/json.ts'
import type { ReplyPart } from '../call/provider.ts'
import { unreadableError } from '../errors/model-error.ts'
import { rejectionError } from '../errors/rejection.ts'
import { chatDataKey } from './chat-request.ts'
import type { ReplyReader } from './reply-reader.ts'
import type { ResponseBody } from './response-body.ts'
import { objectsIn, textOrEmpty } from './wire-values.ts'
import { ToolCallAssembler, type ToolCallFragment } from './tool-call-assembler.ts'

interface ContentPart {
  type?: string
  text?: string
  thinking?: ContentPart[]
}

interface WireMessage {
  content?: string | ContentPart[] | null
  refusal?: string | null
  reasoning?: string | null
  reasoning_content?: string | null
  reasoning_details?: JsonObject[] | null
  tool_calls?: ToolCallFragment[] | null
}

/** A completion, or a chunk of one. Compatible servers leave out any part of it. */
interface WireCompletion {
  id?: string
  model?: string
  choices?:
    | {
        index?: number
        delta?: WireMessage | null
        message?: WireMessage | null
        finish_reason?: string | null
        error?: unknown
      }[]
    | null
  usage?: { prompt_tokens?: number; completion_tokens?: number } | null
}

/** Reads a reply of Chat Completions, whole or in chunks. */
export class ChatReply implements ReplyReader {
  isFinished = false
  readonly #body: ResponseBody
  readonly #calls = new ToolCallAssembler()
  readonly #details: JsonObject[] = []
  #reasoningContent: string | undefined

  constructor(body: ResponseBody) {
    this.#body = body
  }

  read(raw: WireCompletion): ReplyPart {
    const { id, model, choices, usage } = raw
    if (this.#body.isWhole && !Array.isArray(choices)) throw unreadableError(this.#body.callee)
    const part: ReplyPart = { id, model, raw }
    if (usage) {
      const { prompt_tokens: input, completion_tokens: output } = usage
      part.usage = { inputTokens: Number(input) || 0, outputTokens: Number(output) || 0 }
    }
    const choice = objectsIn(choices).find(({ index }) => !index)
    if (choice?.error) throw rejectionError({ body: choice.error }, this.#body.callee)
    if (choice?.finish_reason) {
      part.finishReason = usualName(String(choice.finish_reason))
      this.isFinished = true
    }
    const message = choice?.delta ?? choice?.message
    if (!message) return part

    const { content, refusal, reasoning, reasoning_content: wanted } = message
    if (typeof wanted === 'string') this.#reasoningContent = (this.#reasoningContent ?? '') + wanted
    part.reasoning = textOrEmpty(wanted) || textOrEmpty(reasoning)
    if (Array.isArray(content)) {
      part.text = textIn(content)
      part.reasoning += objectsIn(content)
        .map(({ thinking }) => textIn(thinking))
        .join('')
    } else part.text = textOrEmpty(content) || textOrEmpty(refusal)
    if (message.tool_calls || message.reasoning_details) {
      part.heldBytes = this.#hold(message, !choice?.delta)
    }
    return part
  }

  finish(): ReplyPart {
    const key = chatDataKey(this.#body.callee.model)
    return {
      options: {
        toolCall: this.#calls.finish(),
        reasoningContent: this.#reasoningContent,
        providerData: this.#details.length > 0 ? { [key]: this.#details } : undefined,
      },
    }
  }

  #hold({ tool_calls: calls, reasoning_details: details }: WireMessage, whole: boolean): number {
    let bytes = 0
    for (const call of objectsIn(calls)) bytes += this.#calls.add(call, whole)
    for (const detail of objectsIn(details)) {
      const field = detail.type === 'reasoning.summary' ? 'summary' : 'text'
      const text = textOrEmpty(detail[field])
      bytes += text.length + textOrEmpty(detail.data).length
      // A block streams in pieces with its signature last, and must go back as one.
      const last = this.#details.at(-1)
      const continues = last?.type === detail.type && last?.index === detail.index && !detail.data
      if (whole || !last || !continues || last.signature) this.#details.push({ ...detail })
      else {
        const given = Object.fromEntries(Object.entries(detail).filter(([, value]) => value))
        Object.assign(last, given, { [field]: textOrEmpty(last[field]) + text })
      }
    }
    return bytes
  }
}

function textIn(parts: ContentPart[] | undefined): string {
  return objectsIn(parts)
    .map((part) => (part.type === 'text' ? textOrEmpty(part.text) : ''))
    .join('')
}

/** An answer that was cut must be known as one, in the words of whichever server. */
function usualName(reason: string): string {
  if (/^(model_length|max_tokens|model_context_window_exceeded)$/i.test(reason)) return 'length'
  return /^(content_filter|sensitive|safety|recitation)/i.test(reason) ? 'content_filter' : reason
}
