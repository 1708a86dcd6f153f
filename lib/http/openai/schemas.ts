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

export const responseSchema = z.object({
  id: z.string(),
  object: z.literal('response'),
  created_at: z.number(),
  status: z.enum(['in_progress', 'completed', 'failed']),
  model: z.string(),
  output: z.array(
    z.object({
      id: z.string(),
      type: z.literal('message'),
      role: z.literal('assistant'),
      status: z.enum(['in_progress', 'completed']),
      content: z.array(
        z.object({
          type: z.literal('output_text'),
          text: z.string(),
          annotations: z.array(z.unknown()),
        }),
      ),
    }),
  ),
  error: z.object({ code: z.string(), message: z.string() }).nullable(),
  incomplete_details: z.null(),
  parallel_tool_calls: z.literal(false),
  tool_choice: z.literal('none'),
  tools: z.array(z.unknown()),
  usage: z
    .object({
      input_tokens: z.number(),
      input_tokens_details: z.object({ cached_tokens: z.number() }),
      output_tokens: z.number(),
      output_tokens_details: z.object({ reasoning_tokens: z.number() }),
      total_tokens: z.number(),
      unknown_calls: usageSchema.shape.unknown_calls,
    })
    .optional(),
})

export type OpenAIError = z.infer<typeof openAIErrorSchema>
export type Model = z.infer<typeof modelSchema>
export type Usage = z.infer<typeof usageSchema>
export type CompletionHead = z.infer<typeof headSchema>
export type Completion = z.infer<typeof completionSchema>
export type CompletionChunk = z.infer<typeof completionChunkSchema>
export type ResponseObject = z.infer<typeof responseSchema>
