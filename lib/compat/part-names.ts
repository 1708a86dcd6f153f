// What `@llamaindex/server` calls the parts of a message and their data.
import type { Json } from '../core/json.ts'
import type { DataPart } from '../protocol/message.ts'
import type {
  CodeArtifact,
  DocumentArtifact,
  EventPartData,
  FilePartData,
  SourceNode,
  SourcesPartData,
} from '../protocol/parts.ts'

export const ARTIFACT_PART_TYPE = 'data-artifact'
export const EVENT_PART_TYPE = 'data-event'
export const FILE_PART_TYPE = 'data-file'
export const HUMAN_RESPONSE_PART_TYPE = 'data-human_response'
export const SOURCE_EVENT_TYPE = 'data-sources'
export const SUGGESTION_PART_TYPE = 'data-suggested_questions'
export const TEXT_START_PART_TYPE = 'text-start'
export const TEXT_DELTA_PART_TYPE = 'text-delta'
export const TEXT_END_PART_TYPE = 'text-end'

export type JSONValue = Json

export type ArtifactType = 'code' | 'document'
export type Artifact<Data = unknown> = { type: ArtifactType; created_at: number; data: Data }
export type CodeArtifactData = CodeArtifact['data']
export type DocumentArtifactData = DocumentArtifact['data']
export type ArtifactPart = DataPart<typeof ARTIFACT_PART_TYPE, Artifact>

export type { EventPartData as EventData }
export type EventPart = DataPart<typeof EVENT_PART_TYPE, EventPartData>

export type FileData = FilePartData
export type FilePart = DataPart<typeof FILE_PART_TYPE, FileData>

export type HumanResponsePart = DataPart<typeof HUMAN_RESPONSE_PART_TYPE>

export type SourceEventNode = SourceNode
export type SourceEvent = SourcesPartData
export type SourceEventPart = DataPart<typeof SOURCE_EVENT_TYPE, SourceEvent>

export type SuggestionData = string[]
export type SuggestionPart = DataPart<typeof SUGGESTION_PART_TYPE, SuggestionData>

export type TextStartPart = { type: typeof TEXT_START_PART_TYPE; id: string }
export type TextDeltaPart = { type: typeof TEXT_DELTA_PART_TYPE; id: string; delta: string }
export type TextEndPart = { type: typeof TEXT_END_PART_TYPE; id: string }
