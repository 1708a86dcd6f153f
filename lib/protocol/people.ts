import { z } from 'zod'
import { ratingSchema, uiMessageSchema } from './message.ts'
import { chatWaitSchema } from './waiting.ts'

/** `GET /api/me`. With `auth`, it has the user's fields. */
export const meSchema = z.object({
  id: z.string().nullable(),
  name: z.string().optional(),
  email: z.string().optional(),
  groups: z.array(z.string()).optional(),
  admin: z.boolean(),
  canSignOut: z.boolean(),
})

const pageQuery = {
  cursor: z.string().max(2000).optional(),
  limit: z.coerce.number().int().min(1).max(1000).default(200),
}
const nextCursor = z.string().nullable()

export const documentQuerySchema = z.object({
  ...pageQuery,
  q: z.string().max(200).optional(),
  status: z.enum(['indexed', 'reading', 'skipped']).optional(),
})

export const documentSchema = z.object({
  /** Below `data/`. */
  path: z.string(),
  status: z.enum(['indexed', 'reading', 'skipped']),
  /** Why it is skipped, or why reading it does not get on. */
  reason: z.string().optional(),
  code: z.string().optional(),
  /** What is missing from an indexed file. */
  warnings: z.array(z.object({ code: z.string(), message: z.string() })),
  pages: z.object({ done: z.number(), total: z.number() }).optional(),
  size: z.number().optional(),
  modifiedAt: z.string().optional(),
})

/** `GET /api/documents`. `counts` are of all that the caller may read. */
export const documentListSchema = z.object({
  documents: z.array(documentSchema),
  counts: z.object({ indexed: z.number(), reading: z.number(), skipped: z.number() }),
  nextCursor,
})

/** `PUT /api/chats/:id/messages/:messageId/feedback`. A null rating takes the feedback back. */
export const feedbackRequestSchema = z.object({
  rating: ratingSchema.nullable(),
  comment: z.string().trim().max(5000).nullish(),
})

export const shareSchema = z.object({ url: z.string() })

/** `GET /api/shares/:token` */
export const sharedChatSchema = z.object({
  title: z.string(),
  sharedAt: z.number(),
  messages: z.array(uiMessageSchema),
})

/** The name is the user's as they were last seen, or else their email address. */
const who = { user: z.string().nullable(), userName: z.string().optional() }

const day = z.iso.date()
export const usageQuerySchema = z.object({
  from: day.optional(),
  to: day.optional(),
  format: z.enum(['json', 'csv']).default('json'),
})

/** `GET /api/admin/usage`. Tokens count under the model that used them, and the rest under an answer's last model. */
export const usageListSchema = z.object({
  rows: z.array(
    z.object({
      day: z.string(),
      ...who,
      workflow: z.string(),
      model: z.string().nullable(),
      inputTokens: z.number(),
      outputTokens: z.number(),
      /** Model calls that reported no usage. */
      unknownCalls: z.number(),
      questions: z.number(),
      answers: z.number(),
      failures: z.number(),
      /** The time that all those answers took. */
      workMs: z.number(),
    }),
  ),
})

export const feedbackQuerySchema = z.object({
  ...pageQuery,
  format: z.enum(['json', 'csv', 'cases']).default('json'),
})

/** `GET /api/admin/feedback` */
export const feedbackListSchema = z.object({
  feedback: z.array(
    z.object({
      chatId: z.string(),
      messageId: z.string(),
      ...who,
      workflow: z.string().optional(),
      ratedAt: z.number(),
      rating: ratingSchema,
      /** The admin may not read one of its sources, or use its workflow, so it has no text. */
      withheld: z.boolean(),
      comment: z.string().optional(),
      question: z.string().optional(),
      answer: z.string().optional(),
      /** The files that the answer cites. */
      sources: z.array(z.string()),
      /** The user's, so that an exported case is asked with their rights. */
      groups: z.array(z.string()).optional(),
    }),
  ),
  nextCursor,
})

/** With no filter, both the failed runs and those in the background are listed. */
export const runQuerySchema = z
  .object({
    ...pageQuery,
    status: z.literal('failed').optional(),
    kind: z.literal('background').optional(),
    format: z.enum(['json', 'csv']).default('json'),
  })
  .refine(({ status, kind }) => !(status && kind), 'Give "status" or "kind", not both')

/** `GET /api/admin/runs`. An error's own words may quote a chat, so only its code is given. */
export const runListSchema = z.object({
  runs: z.array(
    z.object({
      id: z.string(),
      ...who,
      workflow: z.string(),
      status: z.enum(['running', 'waiting', 'completed', 'cancelled', 'failed']),
      errorCode: z.string().nullable(),
      /** `api` or `schedule:<name>`, for a run that no chat message started. */
      origin: z.string().nullable(),
      waits: z.array(chatWaitSchema.pick({ kind: true, dueAt: true })),
      createdAt: z.number(),
      updatedAt: z.number(),
    }),
  ),
  nextCursor,
})

const texts = z.array(z.string().trim().min(1)).default([])

/** A line of the file that `flowhost test` takes. */
export const testCaseSchema = z
  .object({
    question: z.string().min(1),
    workflow: z.string().optional(),
    /** Who asks, as `auth` would give them. */
    user: z
      .looseObject({ id: z.string().min(1), groups: z.array(z.string()).optional() })
      .optional(),
    /** Files that the answer must cite, by name or by path. */
    sources: texts,
    /** Words that the answer must hold, and must not, whatever their case. */
    phrases: texts,
    forbiddenPhrases: texts,
    /** For the judge: a good answer, a bad one, and what a person said of it. */
    reference: z.string().optional(),
    badAnswer: z.string().optional(),
    comment: z.string().optional(),
  })
  .strict()

export type Me = z.infer<typeof meSchema>
export type LibraryDocument = z.infer<typeof documentSchema>
export type DocumentList = z.infer<typeof documentListSchema>
export type FeedbackRequest = z.infer<typeof feedbackRequestSchema>
export type SharedChat = z.infer<typeof sharedChatSchema>
export type UsageRow = z.infer<typeof usageListSchema>['rows'][number]
export type RatedAnswer = z.infer<typeof feedbackListSchema>['feedback'][number]
export type ListedRun = z.infer<typeof runListSchema>['runs'][number]
export type TestCase = z.infer<typeof testCaseSchema>
