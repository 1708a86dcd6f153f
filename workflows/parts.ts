import { z } from 'zod'

/** `data-deep_research` */
export const researchProgressSchema = z.object({
  stage: z.enum(['plan', 'research', 'write', 'done']),
  questions: z.array(
    z.object({
      id: z.string(),
      question: z.string(),
      status: z.enum(['pending', 'running', 'done']),
      answer: z.string().optional(),
      sourceCount: z.number().optional(),
    }),
  ),
})

/** `data-save_digest` */
export const saveDigestSchema = z.object({
  topic: z.string(),
  filename: z.string(),
  passages: z.number(),
  files: z.array(z.string()),
  status: z.enum(['pending', 'saved', 'discarded']),
})

/** `data-extraction` */
export const extractionResultSchema = z.object({ result: z.unknown(), attempts: z.number() })

export type ResearchProgress = z.infer<typeof researchProgressSchema>
export type SaveDigest = z.infer<typeof saveDigestSchema>
export type ExtractionResult = z.infer<typeof extractionResultSchema>
