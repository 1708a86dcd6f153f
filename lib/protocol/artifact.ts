// What makes artifacts versions of one another, and which version a change builds on. The server
// and the page share these rules, so this file holds no zod.
import { isRecord } from '../core/json.ts'
import type { AnyArtifact } from './parts.ts'

export interface ArtifactPart {
  type: string
  id?: unknown
  data?: unknown
}

export interface ArtifactHolder {
  parts: readonly ArtifactPart[]
  metadata?: unknown
}

/** The ids of artifact parts that a person's edits add to a message start so. */
export const editPrefix = 'edit-'

export function isArtifactPart(part: ArtifactPart): boolean {
  return part.type === 'data-artifact'
}

export function isEdit(part: ArtifactPart): boolean {
  return isArtifactPart(part) && String(part.id).startsWith(editPrefix)
}

export function fieldsOf(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {}
}

const trimmed = (value: unknown): string => (typeof value === 'string' ? value.trim() : '')

export function typeOf(artifact: unknown): string {
  return trimmed(fieldsOf(artifact).type) || 'artifact'
}

export function nameOf(artifact: unknown): string {
  const { title, file_name } = fieldsOf(fieldsOf(artifact).data)
  return trimmed(title) || trimmed(file_name)
}

/** The versions of one artifact share this. One that states no identity is known by its name. */
export function identityOf(artifact: unknown): string {
  return trimmed(fieldsOf(artifact).artifact_id) || `${typeOf(artifact)}:${nameOf(artifact)}`
}

const textField = (artifact: unknown): string => (typeOf(artifact) === 'code' ? 'code' : 'content')

/** Only documents and code have a text. */
export function textOf(artifact: unknown): string | undefined {
  const text = fieldsOf(fieldsOf(artifact).data)[textField(artifact)]
  const hasText = ['document', 'code'].includes(typeOf(artifact))
  return hasText && typeof text === 'string' ? text : undefined
}

export function withText<Some extends AnyArtifact>(artifact: Some, text: string): Some {
  return { ...artifact, data: { ...fieldsOf(artifact.data), [textField(artifact)]: text } }
}

/** Without what is true of one version only, so that a next version can be made from it. */
export function withoutMarks<Some extends object>(artifact: Some): Some {
  const { write_state, merge_state, ...rest } = fieldsOf(artifact)
  return rest as Some
}

/**
 * The parts of a message whose writing has not ended. A workflow that gives no `write_state` is taken
 * to have been at the last artifact that it could update, unless text has followed.
 */
export function unfinishedIn({ parts, metadata }: ArtifactHolder): ArtifactPart[] {
  const written = parts.filter(
    (part) => part.type === 'text' || (isArtifactPart(part) && !isEdit(part)),
  )
  const { status } = fieldsOf(metadata)
  const last = status === 'cancelled' || status === 'failed' ? written.at(-1) : undefined
  return written.filter(isArtifactPart).filter((part) => {
    const state = fieldsOf(part.data).write_state
    return state === undefined ? part === last && part.id !== undefined : state === 'streaming'
  })
}

/** The versions in a message that a change may build on, oldest first. */
export function finishedIn(message: ArtifactHolder): ArtifactPart[] {
  const unfinished = unfinishedIn(message)
  return message.parts.filter((part) => isArtifactPart(part) && !unfinished.includes(part))
}

/** The passage of an artifact that a message is about. */
export interface ArtifactSelection {
  artifact_id: string
  /** As it was shown, so without any markup. */
  text: string
  /** What stood just before it, to tell it from the same words elsewhere. */
  before: string
}

/** The selection rides on the text, where a workflow that knows nothing of it never sees it. */
export function textWithSelection(
  text: string,
  selection: ArtifactSelection,
): { type: 'text' } & Record<string, unknown> {
  return { type: 'text', text, providerMetadata: { flowhost: { selection } } }
}

export function selectionIn(parts: readonly object[]): ArtifactSelection | undefined {
  for (const part of parts) {
    const { selection } = fieldsOf(fieldsOf(fieldsOf(part).providerMetadata).flowhost)
    const { artifact_id, text, before } = fieldsOf(selection)
    if (typeof artifact_id === 'string' && typeof text === 'string') {
      return { artifact_id, text, before: typeof before === 'string' ? before : '' }
    }
  }
  return undefined
}
