import { z } from 'zod'
import { artifactSchema } from './parts.ts'

/** `POST /api/chats/:id/artifacts` stores a person's edit as the next version of an artifact. */
export const artifactEditRequestSchema = z.object({
  artifact: artifactSchema,
  /** The newest text that the person knew of. What has changed since is merged into their edit. */
  base: z.string().optional(),
})

/** The edit now is a part of the message `messageId`. Its `id` starts with `edit-`. */
export const artifactEditSchema = z.object({
  messageId: z.string(),
  part: z.object({ type: z.literal('data-artifact'), id: z.string(), data: artifactSchema }),
  /** An earlier message that holds it too, so that it outlasts a new answer to the last question. */
  alsoIn: z.string().optional(),
})

export type ArtifactEditRequest = z.infer<typeof artifactEditRequestSchema>
export type ArtifactEdit = z.infer<typeof artifactEditSchema>
