import { z } from 'zod/v3'

export const progressSchema = z
  .object({
    phase: z.enum(['read', 'write']).describe('What the workflow is doing'),
    share: z.number().min(0).max(1).describe('How much of it is done'),
  })
  .describe('Progress')

export type Progress = z.infer<typeof progressSchema>
