import { z } from 'zod'
import { getMessageTextContent } from '../../chat/authoring/server-message.ts'
import { isRecord } from '../../core/json.ts'
import { type ChatRequest, chatRequestSchema } from '../../protocol/chat-request.ts'
import { ParameterRefusal } from './error.ts'

const contentPartSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('refusal'), refusal: z.string() }),
  z.object({ type: z.literal('image_url'), image_url: z.looseObject({ url: z.string() }) }),
])

const messageSchema = z.object({
  role: z.enum(['system', 'developer', 'user', 'assistant', 'tool', 'function']),
  content: z.union([z.string(), z.array(contentPartSchema)], { error: describeContent }).nullish(),
})

/** `POST /v1/chat/completions`. Fields that are not named here reach the workflow factory. */
export const completionRequestSchema = z.looseObject({
  model: z.string(),
  messages: z.array(messageSchema).min(1, 'Send at least one message'),
  stream: z.boolean().nullish(),
  stream_options: z.object({ include_usage: z.boolean().nullish() }).nullish(),
})

type CompletionRequest = z.infer<typeof completionRequestSchema>
type Message = z.infer<typeof messageSchema>

const forcesCall = (choice: unknown): boolean => choice !== 'auto' && choice !== 'none'
const ownTools = "A workflow calls its own tools, and never the client's."
export const ownForm = 'A workflow decides the form of its answer.'

/** Fields that promise the client something of the answer, which a workflow would not keep. */
export type Unsupported = Record<string, { when(value: unknown): boolean; because: string }>

const unsupported: Unsupported = {
  n: { when: (count) => count !== 1, because: 'A workflow gives one answer.' },
  tool_choice: { when: forcesCall, because: ownTools },
  function_call: { when: forcesCall, because: ownTools },
  response_format: {
    when: (format) => !isRecord(format) || format.type !== 'text',
    because: ownForm,
  },
  stop: {
    when: (sequences) => [sequences].flat().some(Boolean),
    because: 'A workflow decides where its answer ends.',
  },
  logprobs: { when: Boolean, because: "A workflow's answer has no token probabilities." },
  modalities: {
    when: (kinds) => [kinds].flat().some((kind) => kind !== 'text'),
    because: 'A workflow answers in text.',
  },
}

export function refuseUnsupported(request: Record<string, unknown>, more?: Unsupported): void {
  for (const [name, { when, because }] of Object.entries({ ...unsupported, ...more })) {
    if (request[name] === undefined || request[name] === null || !when(request[name])) continue
    const message = `This value of "${name}" is not supported. ${because} Leave it out.`
    throw new ParameterRefusal(400, 'unsupported_parameter', name, message)
  }
}

/**
 * Open WebUI asks the chat's own model for titles, tags and the like, and quotes the chat. A
 * workflow would take what it quotes as a request, and might act on it a second time.
 */
export function refuseChore({ messages = [] }: ChatRequest): void {
  const text = messages.length > 0 ? getMessageTextContent(messages.at(-1)!) : ''
  if (!text.startsWith('### Task:') || !text.includes('<chat_history>')) return
  const message =
    'This asks for a title or tags, which no workflow is run for. In Open WebUI, set TASK_MODEL_EXTERNAL to a plain model.'
  throw new ParameterRefusal(400, 'not_for_a_workflow', 'model', message)
}

export function toChatRequest(request: CompletionRequest): ChatRequest {
  refuseUnsupported(request)
  // These mean something to a chat, and every completion is a new one.
  const { id, message, parentId, trigger, stream, messages, ...extra } = request
  return chatRequestSchema.parse({
    ...extra,
    workflow: request.model,
    messages: messages.map(toChatMessage),
  })
}

function toChatMessage({ role, content }: Message): object {
  const parts = (typeof content === 'string' ? [textPart(content)] : (content ?? [])).map((part) =>
    part.type === 'refusal' ? textPart(part.refusal) : part,
  )
  if (role === 'tool' || role === 'function') return toolResultMessage(parts)
  return { role: role === 'developer' ? 'system' : role, content: parts }
}

export function toolResultMessage(parts: object[]): object {
  return { role: 'user', content: [textPart('A tool returned:'), ...parts] }
}

function textPart(text: string): { type: 'text'; text: string } {
  return { type: 'text', text }
}

/** A union's own error says no more than that the input is invalid. */
function describeContent({ input }: { input?: unknown }): string {
  return Array.isArray(input)
    ? 'Each part must be { type: "text", text } or { type: "image_url", image_url: { url } }'
    : 'Expected a string or an array of parts'
}
