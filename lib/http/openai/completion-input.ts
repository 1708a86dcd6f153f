import { z } from 'zod'
import { type ChatRequest, chatRequestSchema } from '../../protocol/chat-request.ts'
import { refuseUnsupported } from './unsupported.ts'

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
