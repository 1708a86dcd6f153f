import { z } from 'zod'

/** `GET /api/config` */
export const pageConfigSchema = z.object({
  title: z.string(),
  /** The address of `uiConfig.logo`. */
  logo: z.string().optional(),
  /** The first is the default. */
  workflows: z.array(
    z.object({
      name: z.string(),
      title: z.string(),
      description: z.string().optional(),
      starterQuestions: z.array(z.string()),
    }),
  ),
  /** The default chat model, or null when none is set. */
  model: z.string().nullable(),
  uploads: z.object({ enabled: z.boolean(), maxBytes: z.number() }),
  devMode: z.boolean(),
  indexSelector: z.boolean(),
  /** Files of `data/` done so far, while they are being indexed. */
  indexing: z.object({ done: z.number(), total: z.number() }).nullable(),
})

export type PageConfig = z.infer<typeof pageConfigSchema>
