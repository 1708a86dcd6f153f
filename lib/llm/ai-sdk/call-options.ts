import { isRecord } from '../../core/json.ts'
import { partsOf } from '../call/conversation.ts'
import type { ModelRequest } from '../call/provider.ts'
import { extractText } from '../extract-text.ts'
import { toResponseFormat } from '../structured/response-format.ts'
import type { ChatMessage, MessageContentDetail } from '../types.ts'
import { type Block, dataKey, type LanguageModel } from './specification.ts'

interface Message {
  role: string
  content: string | object[]
}

/** The argument of `doStream` and `doGenerate`. */
export function callOptions(request: ModelRequest, model: LanguageModel): object {
  const { messages, tools, responseFormat, signal } = request
  const { tool_choice: choice, ...further } = request.additionalChatOptions ?? {}
  const format = responseFormat && toResponseFormat(responseFormat)
  const { name, schema } = format?.json_schema ?? {}
  return {
    prompt: toPrompt(messages, model),
    tools: tools?.length
      ? tools.map(({ metadata: { name, description, parameters } }) => {
          return { type: 'function', name, description, inputSchema: parameters }
        })
      : undefined,
    toolChoice: tools?.length ? toToolChoice(choice) : undefined,
    responseFormat: format && format.type !== 'text' ? { type: 'json', name, schema } : undefined,
    ...further,
    abortSignal: signal,
  }
}

function toToolChoice(choice: unknown = 'auto'): object {
  if (!isRecord(choice) || !isRecord(choice.function)) return { type: choice }
  return { type: 'tool', toolName: choice.function.name }
}

function toPrompt(messages: readonly ChatMessage[], model: LanguageModel): Message[] {
  const prompt: Message[] = []
  const toolNames = new Map<string, string>()
  let results: object[] = []
  for (const message of messages) {
    const { role, content, options: { toolCall = [], toolResult } = {} } = message
    if (toolResult) {
      const { id: toolCallId, isError } = toolResult
      const output = { type: isError ? 'error-text' : 'text', value: extractText(content) }
      // Gemini wants all the results of one round in one message.
      if (prompt.at(-1)?.role !== 'tool') prompt.push({ role: 'tool', content: (results = []) })
      results.push({ type: 'tool-result', toolCallId, toolName: toolNames.get(toolCallId), output })
    } else if (role === 'user') {
      prompt.push({ role, content: partsOf(content).map((part) => toUserPart(part, model)) })
    } else if (role === 'assistant') {
      for (const { id, name } of toolCall) toolNames.set(id, name)
      prompt.push({ role, content: assistantParts(message, model) })
    } else prompt.push({ role: 'system', content: extractText(content) })
  }
  return prompt
}

function toUserPart(part: MessageContentDetail, { specificationVersion }: LanguageModel): object {
  if (part.type === 'text') return part
  const { url } = part.image_url
  const [header, mediaType = 'image/*'] = /^data:([^;,]+)[^,]*;base64,/.exec(url) ?? []
  // Anything but a URL is sent as data. The provider then refuses the image, and it is left out.
  const data = header || !URL.canParse(url) ? url.slice(header?.length) : new URL(url)
  if (specificationVersion !== 'v4') return { type: 'file', mediaType, data }
  return {
    type: 'file',
    mediaType,
    data: typeof data === 'string' ? { type: 'data', data } : { type: 'url', url: data },
  }
}

function assistantParts({ content, options }: ChatMessage, model: LanguageModel): object[] {
  const blocks = (options?.providerData?.[dataKey(model)] ?? [{ type: 'text' }]) as Block[]
  const calls = (options?.toolCall ?? []).map(({ id, name, input }) => ({
    type: 'tool-call',
    toolCallId: id,
    toolName: name,
    input: typeof input === 'string' ? {} : input,
  }))
  const lastText = blocks.findLast(({ type }) => type === 'text')
  let text = extractText(content)
  const parts = blocks.flatMap((block): object[] => {
    const { type, length, providerOptions } = block
    if (type === 'reasoning') return [{ type, text: block.text ?? '', providerOptions }]
    if (type === 'tool-call')
      return calls.splice(0, 1).map((call) => ({ ...call, providerOptions }))
    const piece = block === lastText ? text : text.slice(0, length)
    text = text.slice(piece.length)
    return piece.trim() ? [{ type, text: piece, providerOptions }] : []
  })
  return [...parts, ...(text.trim() ? [{ type: 'text', text }] : []), ...calls]
}
