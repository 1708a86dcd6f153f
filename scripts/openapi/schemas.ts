import { z } from 'zod'
import type { CompiledPreview } from '../../lib/compiler/preview/messages.ts'
import { workflowChangeSchema } from '../../lib/http/dev-workflow.ts'
import { completionRequestSchema } from '../../lib/http/openai/completion-input.ts'
import { responseRequestSchema } from '../../lib/http/openai/response-input.ts'
import * as openai from '../../lib/http/openai/schemas.ts'
import { previewRequestSchema } from '../../lib/http/preview.ts'
import { runRequestSchema } from '../../lib/http/runs.ts'
import { jsonUploadSchema } from '../../lib/http/upload.ts'
import * as api from '../../lib/protocol/api.ts'
import { artifactEditRequestSchema, artifactEditSchema } from '../../lib/protocol/artifact-edit.ts'
import { chatRequestSchema } from '../../lib/protocol/chat-request.ts'
import type { CompiledComponent, WorkflowFile } from '../../lib/protocol/components.ts'
import { uiMessageSchema } from '../../lib/protocol/message.ts'
import { pageConfigSchema } from '../../lib/protocol/page-config.ts'
import * as parts from '../../lib/protocol/parts.ts'
import * as people from '../../lib/protocol/people.ts'
import * as waiting from '../../lib/protocol/waiting.ts'
import type { LlamaCloudSelector } from '../../lib/rag/llama-cloud/selector.ts'

// The server has only types for the next few, since it never parses them.
const componentFile = z.object({ type: z.string(), filename: z.string() })
const component = z.union([
  componentFile.extend({ hash: z.string(), code: z.string(), css: z.string(), scope: z.string() }),
  componentFile.extend({ hash: z.string(), error: z.string() }),
]) satisfies z.ZodType<CompiledComponent>

const problems = z.array(
  z.object({
    message: z.string(),
    file: z.string().optional(),
    line: z.number().optional(),
    column: z.number().optional(),
    lineText: z.string().optional(),
  }),
)

const workflowFile = z.object({
  content: z.string(),
  file_path: z.string(),
  last_modified: z.number(),
  problems,
}) satisfies z.ZodType<WorkflowFile>

const preview = z.object({
  script: z.string().optional(),
  css: z.string(),
}) satisfies z.ZodType<CompiledPreview>

const named = z.object({ id: z.string(), name: z.string() })
const selector = z.object({
  projects: z.array(
    named.extend({
      organization_id: z.string(),
      is_default: z.boolean(),
      pipelines: z.array(named),
    }),
  ),
  pipeline: z.object({ project: z.string(), pipeline: z.string() }),
}) satisfies z.ZodType<LlamaCloudSelector>

const { message } = chatRequestSchema.shape

export const requestSchemas = {
  // The server turns a string into a message before it parses, which JSON Schema has to be told.
  ChatRequest: z.looseObject({
    ...chatRequestSchema.shape,
    message: z.union([z.string(), message.unwrap()]).optional(),
  }),
  RunRequest: z.looseObject({
    workflow: runRequestSchema.shape.workflow,
    message: z.union([z.string(), message.unwrap()]),
  }),
  EventPayload: z.unknown(),
  Decision: waiting.decisionSchema,
  StepChange: waiting.stepInputSchema,
  ResponseRequest: responseRequestSchema.extend({
    input: z.union([z.string(), z.array(z.looseObject({}))]),
  }),
  ChatChange: api.chatChangeSchema,
  ArtifactEditRequest: artifactEditRequestSchema,
  UploadRequest: jsonUploadSchema,
  SessionRequest: api.sessionRequestSchema,
  FeedbackRequest: people.feedbackRequestSchema,
  PreviewRequest: previewRequestSchema,
  WorkflowChange: workflowChangeSchema,
  CompletionRequest: completionRequestSchema,
  JsonRpcMessage: z.looseObject({ jsonrpc: z.literal('2.0') }),
}

export const responseSchemas = {
  Refusal: z.object({
    error: api.refusalSchema.shape.error.extend({ problems: problems.optional() }),
  }),
  Message: uiMessageSchema,
  Cancellation: z.object({ cancelled: z.boolean() }),
  ChatSummary: api.chatSummarySchema,
  ChatList: api.chatListSchema,
  Chat: api.chatSchema,
  ArtifactEdit: artifactEditSchema,
  Run: api.runSchema,
  StartedRun: z.object({ id: z.string(), chatId: z.string().optional() }),
  Delivery: z.object({ accepted: z.literal(true) }),
  ApprovalList: waiting.approvalListSchema,
  Decided: z.object({ approved: z.boolean() }),
  ScheduleList: waiting.scheduleListSchema,
  StepInput: waiting.stepInputSchema,
  Upload: api.uploadSchema,
  Config: pageConfigSchema,
  Health: z.object({
    status: z.literal('ok'),
    warnings: z.array(api.refusalSchema.shape.error).optional(),
  }),
  Me: people.meSchema,
  SignOut: z.object({ url: z.string() }),
  Feedback: people.feedbackRequestSchema,
  Share: people.shareSchema,
  SharedChat: people.sharedChatSchema,
  Document: people.documentSchema,
  DocumentList: people.documentListSchema,
  SearchResult: z.object({ nodes: z.array(parts.sourceNodeSchema) }),
  UsageList: people.usageListSchema,
  RunList: people.runListSchema,
  FeedbackList: people.feedbackListSchema,
  Component: component,
  ComponentList: z.array(z.union([component, componentFile])),
  Preview: preview,
  WorkflowFile: workflowFile,
  LlamaCloudSelector: selector,
  Model: openai.modelSchema,
  ModelList: openai.modelListSchema,
  Completion: openai.completionSchema,
  CompletionChunk: openai.completionChunkSchema,
  Response: openai.responseSchema,
  OpenAIError: openai.openAIErrorSchema,
  // The `data` of the parts that the server knows.
  EventData: parts.eventPartSchema,
  DocumentArtifact: parts.documentArtifactSchema,
  CodeArtifact: parts.codeArtifactSchema,
  SourceNode: parts.sourceNodeSchema,
  SourcesData: parts.sourcesPartSchema,
  FileData: parts.filePartSchema,
  ImageData: parts.imagePartSchema,
  ToolApproval: parts.toolApprovalSchema,
  ApprovalResponse: parts.approvalResponseSchema,
}
