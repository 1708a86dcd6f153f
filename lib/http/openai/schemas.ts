import { z } from 'zod'

export const openAIErrorSchema = z.object({
  error: z.object({
    message: z.string(),
    type: z.string(),
    param: z.string().nullable(),
    code: z.string(),
  }),
})

export const modelSchema = z.object({
  id: z.string(),
  object: z.literal('model'),
  created: z.number(),
  owned_by: z.string(),
  name: z.string().optional(),
  description: z.string().optional(),
})

export const modelListSchema = z.object({ object: z.literal('list'), data: z.array(modelSchema) })

const usageSchema = z.object({
  prompt_tokens: z.number(),
  completion_tokens: z.number(),
  total_tokens: z.number(),
  /** Ours: model calls that reported nothing, and so are not counted. The format has no unknown. */
  unknown_calls: z.number().optional(),
})

const headSchema = z.object({ id: z.string(), created: z.number(), model: z.string() })

export const completionSchema = headSchema.extend({
  object: z.literal('chat.completion'),
  choices: z.array(
    z.object({
      index: z.literal(0),
      message: z.object({ role: z.literal('assistant'), content: z.string(), refusal: z.null() }),
      logprobs: z.null(),
      finish_reason: z.literal('stop'),
    }),
  ),
  usage: usageSchema,
})

export const completionChunkSchema = headSchema.extend({
  object: z.literal('chat.completion.chunk'),
  choices: z.array(
    z.object({
      index: z.literal(0),
      delta: z.object({ role: z.literal('assistant'), content: z.string() }).partial(),
      finish_reason: z.literal('stop').nullable(),
    }),
  ),
  usage: usageSchema.nullish(),
})

export type OpenAIError = z.infer<typeof openAIErrorSchema>
export type Model = z.infer<typeof modelSchema>
export type Usage = z.infer<typeof usageSchema>
export type CompletionHead = z.infer<typeof headSchema>
export type Completion = z.infer<typeof completionSchema>
export type CompletionChunk = z.infer<typeof completionChunkSchema>
