import { z } from 'zod'
import { uiMessageSchema } from './message.ts'
import { chatWaitSchema } from './waiting.ts'

export const refusalSchema = z.object({
  error: z.object({ code: z.string(), message: z.string() }),
})

/** `POST /api/session` trades the API key for a cookie, since links and images send no header. */
export const sessionRequestSchema = z.object({ key: z.string() })

export const chatSummarySchema = z.object({
  id: z.string(),
  title: z.string(),
  workflow: z.string(),
  createdAt: z.number(),
  updatedAt: z.number(),
})

/** `GET /api/chats?q=&cursor=&limit=`, most recently used first. */
export const chatListSchema = z.object({
  chats: z.array(chatSummarySchema),
  nextCursor: z.string().nullable(),
})

/** `GET` and `PATCH /api/chats/:id` */
export const chatSchema = chatSummarySchema.extend({
  /** While `running`, the unfinished answer is not in `messages`: follow the chat's stream. */
  status: z.enum(['idle', 'running', 'waiting']),
  /** Rises with every change. It is also the response's `ETag`. */
  revision: z.number(),
  /** What the chat's runs wait for besides a reply, on any branch. */
  waits: z.array(chatWaitSchema),
  /** Whether a read-only link to it works. */
  shared: z.boolean(),
  /** The selected branch, from its first message to its last. */
  messages: z.array(uiMessageSchema),
})

export const chatChangeSchema = z
  .object({
    title: z.string().trim().min(1).max(200).optional(),
    /** Selects the newest branch that passes through this message. */
    branch: z.string().optional(),
  })
  .refine((change) => change.title !== undefined || change.branch !== undefined, {
    error: 'Give a "title" or a "branch"',
  })

/** `POST /api/files`. Attach it as the part `{ type: 'file', url, mediaType, filename }`. */
export const uploadSchema = z.object({
  id: z.string(),
  name: z.string(),
  size: z.number(),
  type: z.string(),
  url: z.string(),
  /** Why the file, which was kept, cannot be searched. */
  warning: z.object({ code: z.string(), message: z.string() }).optional(),
})

const usageSchema = z.object({ inputTokens: z.number(), outputTokens: z.number() })

export const traceEntrySchema = z.object({
  id: z.string().optional(),
  /** The step that it ran in. */
  parentId: z.string().optional(),
  kind: z.enum(['run', 'step', 'model', 'embedding', 'tool', 'retrieval']),
  name: z.string(),
  startedAt: z.number(),
  durationMs: z.number(),
  status: z.enum(['success', 'error', 'cancelled']),
  error: z.string().optional(),
  usage: usageSchema.optional(),
  /** Dev mode only. */
  input: z.unknown().optional(),
  output: z.unknown().optional(),
  /** Dev mode only: where the run can be continued so that this step runs again. */
  rewind: z.object({ checkpoint: z.number(), job: z.number().optional() }).optional(),
})

/** Steps and events, with what a run went through marked as `taken`. */
export const graphSchema = z.object({
  nodes: z.array(
    z.object({
      id: z.string(),
      kind: z.enum(['step', 'event']),
      label: z.string(),
      taken: z.boolean(),
    }),
  ),
  edges: z.array(z.object({ from: z.string(), to: z.string(), taken: z.boolean() })),
})

/** `GET /api/runs/:id` */
export const runSchema = z.object({
  id: z.string(),
  chatId: z.string(),
  workflow: z.string(),
  status: z.enum(['running', 'waiting', 'completed', 'cancelled', 'failed']),
  error: z.string().optional(),
  /** Once it has completed: the text of its last answer, or what a background run stopped with. */
  result: z.unknown().optional(),
  /** While it waits: for what, besides a reply. */
  waits: z.array(chatWaitSchema).optional(),
  createdAt: z.number(),
  updatedAt: z.number(),
  /** Time spent working, without the waits. */
  workMs: z.number(),
  /** All of them, though `trace` lists the first 10,000 only. */
  steps: z.number(),
  usage: z.object({
    /** Null when the model reported none. */
    inputTokens: z.number().nullable(),
    outputTokens: z.number().nullable(),
    /** The model calls that reported no usage, if there are any. */
    unknownCalls: z.number().optional(),
  }),
  trace: z.array(traceEntrySchema),
  /** Dev mode only. */
  graph: graphSchema.optional(),
})

export type Refusal = z.infer<typeof refusalSchema>
export type ChatSummary = z.infer<typeof chatSummarySchema>
export type ChatList = z.infer<typeof chatListSchema>
export type Chat = z.infer<typeof chatSchema>
export type Upload = z.infer<typeof uploadSchema>
export type TraceEntry = z.infer<typeof traceEntrySchema>
export type Graph = z.infer<typeof graphSchema>
export type RunReport = z.infer<typeof runSchema>
