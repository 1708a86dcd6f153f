import {
  type ArtifactPart,
  editPrefix,
  fieldsOf,
  isArtifactPart,
  isEdit,
  unfinishedIn,
} from '@/lib/protocol/artifact.ts'
import { type Artifact, readArtifact } from './artifact.ts'

export type Part = ArtifactPart

export interface Message {
  id: string
  role: string
  parts: readonly Part[]
  metadata?: unknown
}

/** One `data-artifact` part of the selected branch. */
export interface Version extends Artifact {
  /** Stays the same while the part is updated in place. */
  id: string
  messageId: string
  part: Part
  /** Its place among the versions of the same artifact, from 1. */
  number: number
  byUser: boolean
  /** The model may still be adding to it. */
  writing: boolean
  /** Its answer ended before it did. */
  unfinished: boolean
}

/** An edit's id is its own, since it may be filed under two messages. */
export function versionId(messageId: string, partId: string): string {
  return partId.startsWith(editPrefix) ? partId : `${messageId}/${partId}`
}

const artifacts = new WeakMap<Part, Artifact>()

function artifactOf(part: Part): Artifact {
  const artifact = artifacts.get(part) ?? readArtifact(part.data)
  artifacts.set(part, artifact)
  return artifact
}

/** A workflow that does not say what it is writing is at its last artifact, unless text has followed. */
function partsInProgress(message: Message | undefined): Part[] {
  if (message?.role !== 'assistant') return []
  const last = message.parts.findLast(
    (part) => part.type === 'text' || (isArtifactPart(part) && !isEdit(part)),
  )
  const isSilent = last && fieldsOf(last.data).write_state === undefined
  return [...unfinishedIn(message), ...(isSilent ? [last] : [])]
}

/** Every version of every artifact, oldest first. */
export function collectVersions(messages: readonly Message[], streaming: boolean): Version[] {
  const inProgress = streaming ? partsInProgress(messages.at(-1)) : []
  const versions = new Map<string, Omit<Version, 'number'>>()

  for (const message of messages) {
    const parts = message.parts.filter(isArtifactPart)
    const cutOff = parts.length > 0 ? unfinishedIn(message) : []
    for (const [position, part] of parts.entries()) {
      const id = versionId(message.id, typeof part.id === 'string' ? part.id : `#${position}`)
      const writing = inProgress.includes(part)
      const state = { byUser: isEdit(part), writing, unfinished: !writing && cutOff.includes(part) }
      if (state.byUser) versions.delete(id)
      versions.set(id, { ...artifactOf(part), ...state, id, messageId: message.id, part })
    }
  }

  const counts = new Map<string, number>()
  return [...versions.values()].map((version) => {
    const number = (counts.get(version.key) ?? 0) + 1
    counts.set(version.key, number)
    return { ...version, number }
  })
}

/** Whether a change can build on it. */
export function isFinished({ writing, unfinished }: Version): boolean {
  return !writing && !unfinished
}
