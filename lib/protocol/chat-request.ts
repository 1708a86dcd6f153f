import { z } from 'zod'
import { messagePartSchema, type MessagePart } from './message.ts'

/** A chat id is sent back in a header and used in URLs, so its characters are plain ones. */
export const chatIdSchema = z.string().regex(/^(?!\.+$)[\w.:@~+=-]{1,200}$/, {
  error: 'Use 1 to 200 letters, digits or any of _ . : @ ~ + = -',
})

const messageIdSchema = z.string().regex(/^[^\p{Cc}\p{Cs}]{1,200}$/u, {
  error: 'Use 1 to 200 printable characters',
})

const imageContentSchema = z.object({
  image_url: z.object({ url: z.string(), mediaType: z.string().optional() }),
})

/** OpenAI's image content becomes the AI SDK's file part. */
function toPart(content: MessagePart): MessagePart {
  const image = imageContentSchema.safeParse(content).data?.image_url
  if (!image) return content
  const { url, mediaType = /^data:(image\/[\w.+-]+)/.exec(url)?.[1] ?? 'image/*' } = image
  return { type: 'file', mediaType, url }
}

function toParts(content: string | MessagePart[]): MessagePart[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : content.map(toPart)
}

const incomingMessageSchema = z
  .object({
    id: messageIdSchema.optional(),
    role: z.enum(['system', 'user', 'assistant']).default('user'),
    parts: z.array(messagePartSchema).optional(),
    content: z.union([z.string(), z.array(messagePartSchema)]).nullish(),
    metadata: z.unknown().optional(),
  })
  .refine(({ parts, content }) => parts !== undefined || content !== undefined, {
    error: 'A message needs "parts" or "content"',
  })
  .transform(({ content, parts, ...message }) => ({
    ...message,
    parts: parts?.length ? parts : toParts(content ?? []),
  }))

/** `POST /api/chat`. Fields that are not named here reach the workflow factory as they are. */
export const chatRequestSchema = z
  .looseObject({
    id: chatIdSchema.optional(),
    /** The whole conversation. */
    messages: z.array(incomingMessageSchema).min(1, 'Send at least one message').optional(),
    /** One message, which continues the stored chat. */
    message: z
      .preprocess(
        (value) => (typeof value === 'string' ? { content: value } : value),
        incomingMessageSchema,
      )
      .optional(),
    /** The message that `message` follows: null for none, and by default the chat's last. */
    parentId: messageIdSchema.nullish(),
    workflow: z.string().optional(),
    /** `regenerate-message` answers a message again that has been answered. */
    trigger: z.string().optional(),
    stream: z.boolean().optional(),
  })
  .refine(({ message, messages }) => message !== undefined || messages !== undefined, {
    error: 'Send a "message", or the conversation as "messages"',
  })

export type IncomingMessage = z.output<typeof incomingMessageSchema>
export type ChatRequest = z.output<typeof chatRequestSchema>
