// The page imports this file, so it holds no zod. parts.ts has the schemas of the data.
import type { DataPart } from './message.ts'
import type {
  AnyArtifact,
  EventPartData,
  FilePartData,
  ImagePartData,
  NoticePartData,
  ReasoningPartData,
  SourcesPartData,
  ToolApproval,
} from './parts.ts'

/** The data of each part type that Flowhost itself knows. */
export interface BuiltInData {
  event: EventPartData
  sources: SourcesPartData
  suggested_questions: string[]
  tool_approval: ToolApproval
  reasoning: ReasoningPartData
  notice: NoticePartData
  artifact: AnyArtifact
  file: FilePartData
  image: ImagePartData
  human_response: unknown
  rewind: Record<string, never>
}

export type BuiltInName = keyof BuiltInData
export type BuiltInPart<Name extends BuiltInName> = DataPart<`data-${Name}`, BuiltInData[Name]>

/**
 * A `result` is something made for the person, and an `aside` tells how the answer came about.
 * A workflow cannot send a `reserved` part.
 */
export type PartRole = 'result' | 'aside' | 'reserved' | 'custom'

const roles: Record<BuiltInName, PartRole> = {
  event: 'aside',
  sources: 'aside',
  suggested_questions: 'aside',
  tool_approval: 'aside',
  reasoning: 'aside',
  notice: 'aside',
  artifact: 'result',
  file: 'result',
  image: 'result',
  human_response: 'reserved',
  rewind: 'reserved',
}

export function roleOf({ type }: { type: string }): PartRole {
  const name = type.slice('data-'.length)
  return Object.hasOwn(roles, name) ? roles[name as BuiltInName] : 'custom'
}

/** Checks the type alone. Workflows and clients may put anything in `data`. */
export function isPart<Part extends { type: string }, Name extends BuiltInName>(
  part: Part,
  name: Name,
): part is Part & DataPart<`data-${Name}`> {
  return part.type === `data-${name}`
}

export function builtInPart<Name extends BuiltInName>(
  name: Name,
  data: BuiltInData[Name],
  id?: string,
): BuiltInPart<Name> & Record<string, unknown> {
  return { type: `data-${name}`, ...(id !== undefined && { id }), data }
}
