import { isRecord, type JsonObject } from '../../core/json.ts'
import type { ModelRequest } from '../call/provider.ts'
import { extractText } from '../extract-text.ts'
import { type ResponseFormat, toResponseFormat } from '../structured/response-format.ts'
import { argumentsText } from '../tool-call.ts'
import type { ChatMessage, MessageContentDetail } from '../types.ts'
import type { RequestBody, Target } from './chat-request.ts'

/** What a message keeps in `providerData` for the next request. */
export type ResponsesData = { reasoning?: JsonObject[]; phase?: string }

const doesNotReason = /^(ft:)?(chat)?gpt-[34]|-chat\b/

export function responsesDataKey(model: string): string {
  return `responses/${model}`
}

/** The body of a request to the Responses API, which is told to store nothing. */
export function responsesRequest(request: ModelRequest, target: Target): RequestBody {
  const { model } = target
  const { messages, tools, responseFormat, stream } = request
  // Programs that were written for Chat Completions give these under its names.
  const {
    max_tokens: oldLimit = target.maxTokens,
    max_completion_tokens: limit = oldLimit,
    reasoning_effort: effort = target.reasoningEffort,
    response_format: format = responseFormat && toResponseFormat(responseFormat),
    verbosity,
    tool_choice: choice,
    stream_options: _,
    ...further
  } = { ...target.additionalChatOptions, ...request.additionalChatOptions }
  const reasons = !doesNotReason.test(model)
  const summary = reasons && stream && effort !== 'none' ? 'auto' : undefined
  const text = { format: format && toTextFormat(format as ResponseFormat), verbosity }
  return {
    model,
    input: messages.flatMap((message) => toItems(message, model)),
    tools: tools?.length
      ? tools.map(({ metadata: { name, description, parameters } }) => {
          // Left to itself, this API makes every optional argument a required one.
          return { type: 'function', name, description, parameters, strict: false }
        })
      : undefined,
    tool_choice:
      isRecord(choice) && isRecord(choice.function)
        ? { type: 'function', ...choice.function }
        : choice,
    text: format || verbosity ? text : undefined,
    temperature: target.temperature,
    top_p: target.topP,
    max_output_tokens: limit,
    reasoning: effort || summary ? { effort: effort ?? undefined, summary } : undefined,
    store: false,
    include: reasons ? ['reasoning.encrypted_content'] : undefined,
    ...further,
    stream,
  }
}

function toTextFormat({ type, json_schema: schema }: ResponseFormat): object {
  return schema ? { type, strict: false, ...schema } : { type }
}

function toItems({ role, content, options = {} }: ChatMessage, model: string): object[] {
  const { toolCall = [], toolResult, providerData } = options
  const text = extractText(content)
  if (toolResult) return [{ type: 'function_call_output', call_id: toolResult.id, output: text }]
  if (role === 'user') {
    return [{ role, content: typeof content === 'string' ? content : content.map(toInputPart) }]
  }
  if (role !== 'assistant') return [{ role: 'system', content: text }]
  const { reasoning = [], phase } = (providerData?.[responsesDataKey(model)] ?? {}) as ResponsesData
  return [
    ...reasoning,
    ...(text ? [{ role, content: text, phase }] : []),
    ...toolCall.map((call) => ({
      type: 'function_call',
      call_id: call.id,
      name: call.name,
      arguments: argumentsText(call),
    })),
  ]
}

function toInputPart(part: MessageContentDetail): object {
  if (part.type === 'text') return { type: 'input_text', text: part.text }
  const { url, ...options } = part.image_url
  return { type: 'input_image', image_url: url, detail: 'auto', ...options }
}
