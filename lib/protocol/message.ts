import { z } from 'zod'
import type { AskedQuestion } from './record.ts'
import { chatWaitSchema, personSchema } from './waiting.ts'

/** Parts of any type pass through, as the AI SDK adds new ones from version to version. */
export const messagePartSchema = z
  .looseObject({ type: z.string() })
  .refine((part) => part.type !== 'text' || typeof part.text === 'string', {
    error: 'A text part needs a "text" string',
  })

export const answerStatusSchema = z.enum(['completed', 'waiting', 'cancelled', 'failed'])

export const ratingSchema = z.enum(['up', 'down'])

const questionSchema = z.object({
  id: z.string(),
  type: z.string(),
  partId: z.string().optional(),
  schema: z.record(z.string(), z.unknown()).optional(),
  forOthers: z.literal(true).optional(),
  reply: z
    .object({
      data: z.unknown(),
      by: personSchema.optional(),
      at: z.number().optional(),
      proposedArgs: z.unknown().optional(),
    })
    .optional(),
  closed: z.literal(true).optional(),
}) as z.ZodType<AskedQuestion>

/** What the server knows about a stored message. */
export const messageMetadataSchema = z.looseObject({
  /** Milliseconds since the epoch. */
  createdAt: z.number().optional(),
  /** The ids of this message and its alternatives, oldest first. Absent when it has none. */
  branches: z.array(z.string()).optional(),
  /** The rest is on answers only. */
  runId: z.string().optional(),
  status: answerStatusSchema.optional(),
  error: z.string().optional(),
  /** The questions that were open when the answer paused, and what has become of each. */
  questions: z.array(questionSchema).optional(),
  /** What its run waits for besides a reply. It is emptied when that wait is over. */
  waits: z.array(chatWaitSchema).optional(),
  /** It is the outcome of a wait, and does not answer the message before it. */
  late: z.literal(true).optional(),
  /** It ended early after a reply or a wait. Asked for again, it goes on from where it was. */
  resumable: z.boolean().optional(),
  feedback: z.object({ rating: ratingSchema, comment: z.string().optional() }).optional(),
})

export const uiMessageSchema = z.object({
  id: z.string(),
  role: z.enum(['system', 'user', 'assistant']),
  parts: z.array(messagePartSchema),
  metadata: messageMetadataSchema.optional(),
})

export interface TextPart {
  type: 'text'
  text: string
  state?: 'streaming' | 'done'
}

export interface DataPart<Type extends `data-${string}` = `data-${string}`, Data = unknown> {
  type: Type
  /** A later part with the same type and id replaces this one in place. */
  id?: string
  data: Data
}

export type MessagePart = z.infer<typeof messagePartSchema>
export type MessageMetadata = z.infer<typeof messageMetadataSchema>
export type AnswerStatus = z.infer<typeof answerStatusSchema>
/** A message in the shape that the AI SDK's `useChat` keeps. */
export type UIMessage = z.infer<typeof uiMessageSchema>

export function isTextPart<Part extends { type: string }>(part: Part): part is Part & TextPart {
  return part.type === 'text'
}

/** Whether a part is a data part, of the given type if there is one. */
export function isDataPart<Part extends { type: string }, Type extends `data-${string}`>(
  part: Part,
  type?: Type,
): part is Part & DataPart<Type> {
  return type === undefined ? part.type.startsWith('data-') : part.type === type
}
