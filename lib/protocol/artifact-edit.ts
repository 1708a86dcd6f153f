import { z } from 'zod'
import { artifactSchema } from './parts.ts'

/** `POST /api/chats/:id/artifacts` stores a person's edit as the next version of an artifact. */
export const artifactEditRequestSchema = z.object({ artifact: artifactSchema })

/** The edit now is the last part of the message `messageId`. Its `id` starts with `edit-`. */
export const artifactEditSchema = z.object({
  messageId: z.string(),
  part: z.object({ type: z.literal('data-artifact'), id: z.string(), data: artifactSchema }),
})

export type ArtifactEdit = z.infer<typeof artifactEditSchema>
