import { z } from 'zod'

export const eventPartSchema = z.object({
  title: z.string(),
  description: z.string().optional(),
  status: z.enum(['pending', 'success', 'error']),
  data: z.unknown().optional(),
})

export const sourceNodeSchema = z.object({
  id: z.string(),
  metadata: z.record(z.string(), z.unknown()),
  score: z.number().nullable(),
  url: z.string(),
  text: z.string(),
  fileName: z.string(),
  filePath: z.string(),
})

const versionFields = {
  created_at: z.number(),
  /** Versions of one artifact share it. Default: its `type` and its name, as `document:Plan`. */
  artifact_id: z.string().optional(),
  /** A version that stays `streaming` is shown as unfinished, and no change builds on it. */
  write_state: z.enum(['streaming', 'done']).optional(),
  /** Set by the server on a version that took in changes made at the same time. */
  merge_state: z.enum(['clean', 'conflict']).optional(),
}

export const documentArtifactSchema = z.object({
  type: z.literal('document'),
  ...versionFields,
  data: z.object({
    title: z.string(),
    content: z.string(),
    type: z.enum(['markdown', 'html']),
    sources: z.array(sourceNodeSchema.partial().required({ id: true })).optional(),
  }),
})

export const codeArtifactSchema = z.object({
  type: z.literal('code'),
  ...versionFields,
  data: z.object({ file_name: z.string(), code: z.string(), language: z.string() }),
})

/** Workflows may send artifact types of their own. */
export const artifactSchema = z.object({
  type: z.string(),
  ...versionFields,
  data: z.unknown(),
})

export const sourcesPartSchema = z.object({ nodes: z.array(sourceNodeSchema) })

export const filePartSchema = z.object({
  mediaType: z.string(),
  filename: z.string(),
  url: z.string(),
})

export const imagePartSchema = z.object({ url: z.string(), alt: z.string().optional() })

export const reasoningPartSchema = z.object({
  text: z.string(),
  state: z.enum(['streaming', 'done']),
})

export const noticePartSchema = z.object({ text: z.string() })

export const toolApprovalSchema = z.object({
  toolCallId: z.string(),
  toolName: z.string(),
  args: z.unknown(),
  status: z.enum(['pending', 'approved', 'denied']),
})

export const approvalResponseSchema = z.object({
  toolCallId: z.string(),
  approved: z.boolean(),
  editedArgs: z.unknown().optional(),
  reason: z.string().optional(),
})

export type EventPartData = z.infer<typeof eventPartSchema>
export type SourceNode = z.infer<typeof sourceNodeSchema>
export type DocumentArtifact = z.infer<typeof documentArtifactSchema>
export type CodeArtifact = z.infer<typeof codeArtifactSchema>
export type Artifact = DocumentArtifact | CodeArtifact
export type AnyArtifact = z.infer<typeof artifactSchema>
export type SourcesPartData = z.infer<typeof sourcesPartSchema>
export type FilePartData = z.infer<typeof filePartSchema>
export type ImagePartData = z.infer<typeof imagePartSchema>
export type ReasoningPartData = z.infer<typeof reasoningPartSchema>
export type NoticePartData = z.infer<typeof noticePartSchema>
export type ToolApproval = z.infer<typeof toolApprovalSchema>
export type ApprovalResponse = z.infer<typeof approvalResponseSchema>
