import type { Json } from '../../core/json.ts'
import type { ReplyPart } from '../call/provider.ts'
import { unreadableError } from '../errors/model-error.ts'
import { rejectionError } from '../errors/rejection.ts'
import { newCallId, parseArguments } from '../tool-call.ts'
import type { ReplyReader } from './reply-reader.ts'
import type { ResponseBody } from './response-body.ts'
import { type ResponsesData, responsesDataKey } from './responses-request.ts'
import { objectsIn, textOrEmpty } from './wire-values.ts'

type TextPart = { type: string; text?: string; refusal?: string }

interface WireItem {
  type?: string
  id?: string
  phase?: string | null
  content?: TextPart[]
  summary?: TextPart[]
  encrypted_content?: string | null
  call_id?: string
  name?: string
  arguments?: string
}

interface WireResponse {
  id?: string
  model?: string
  status?: string
  output?: WireItem[]
  error?: Json
  incomplete_details?: { reason?: string } | null
  usage?: { input_tokens?: number; output_tokens?: number } | null
}

interface WireEvent extends WireResponse {
  type?: string
  delta?: string
  item?: WireItem
  response?: WireResponse
}

/** Reads a reply of the Responses API, whole or as events. */
export class ResponsesReply implements ReplyReader {
  isFinished = false
  readonly #body: ResponseBody
  #items: WireItem[] = []
  #hasText = false
  #hasReasoning = false

  constructor(body: ResponseBody) {
    this.#body = body
  }

  read(raw: WireEvent): ReplyPart {
    if (this.#body.isWhole) {
      if (!Array.isArray(raw.output)) throw unreadableError(this.#body.callee)
      return this.#conclude(raw)
    }
    const delta = textOrEmpty(raw.delta)
    switch (raw.type) {
      case 'response.output_text.delta':
      case 'response.refusal.delta':
        this.#hasText = true
        return { text: delta, raw }
      case 'response.reasoning_summary_text.delta':
      case 'response.reasoning_text.delta':
        this.#hasReasoning = true
        return { reasoning: delta, raw }
      case 'response.reasoning_summary_part.added':
        return { reasoning: this.#hasReasoning ? '\n\n' : '' }
      case 'response.output_item.added':
        return { text: this.#hasText && raw.item?.type === 'message' ? '\n\n' : '' }
      case 'response.output_item.done':
        this.#items.push(...objectsIn([raw.item ?? {}]))
        return { heldBytes: textOrEmpty(raw.item?.encrypted_content).length }
      case 'response.completed':
      case 'response.incomplete':
      case 'response.failed':
        return this.#conclude({ status: raw.type.slice('response.'.length), ...raw.response })
      default:
        return { heldBytes: Buffer.byteLength(delta) }
    }
  }

  finish(): ReplyPart {
    const toolCall = this.#itemsOf('function_call').map((item) => ({
      id: item.call_id || newCallId(),
      name: textOrEmpty(item.name),
      input: parseArguments(textOrEmpty(item.arguments)),
    }))
    // Nothing is stored, so an item without its encrypted content could not be looked up.
    const reasoning = this.#itemsOf('reasoning').flatMap(
      ({ id, summary = [], encrypted_content }) =>
        id && encrypted_content ? [{ type: 'reasoning', id, summary, encrypted_content }] : [],
    )
    const phase = this.#itemsOf('message').at(-1)?.phase
    const data: ResponsesData = { reasoning, ...(phase && { phase }) }
    const key = responsesDataKey(this.#body.callee.model)
    const providerData = reasoning.length > 0 || phase ? { [key]: data } : undefined
    return { options: { toolCall, providerData } }
  }

  #conclude(response: WireResponse): ReplyPart {
    const { id, model, status, output, error, usage } = response
    if (error) throw rejectionError({ body: error }, this.#body.callee)
    this.isFinished = this.#body.complete = true
    if (objectsIn(output).length > 0) this.#items = objectsIn(output)
    const calls = this.#itemsOf('function_call').length > 0
    return {
      id,
      model,
      text: this.#hasText ? '' : this.#textOf('message'),
      reasoning: this.#hasReasoning ? '' : this.#textOf('reasoning'),
      finishReason: unfinished(status, response) ?? (calls ? 'tool_calls' : 'stop'),
      usage: { inputTokens: usage?.input_tokens ?? 0, outputTokens: usage?.output_tokens ?? 0 },
      raw: response,
    }
  }

  #itemsOf(type: string): WireItem[] {
    return this.#items.filter((item) => item.type === type)
  }

  #textOf(type: string): string {
    return this.#itemsOf(type)
      .map(({ content, summary }) => [...objectsIn(summary), ...objectsIn(content)])
      .map((parts) => parts.map(({ text, refusal }) => textOrEmpty(text ?? refusal)).join(''))
      .filter(Boolean)
      .join('\n\n')
  }
}

function unfinished(
  status: string | undefined,
  { incomplete_details: details }: WireResponse,
): string | undefined {
  if (status === 'incomplete')
    return details?.reason === 'content_filter' ? details.reason : 'length'
  return status === 'failed' || status === 'cancelled' ? 'error' : undefined
}
