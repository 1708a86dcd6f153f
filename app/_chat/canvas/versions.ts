import { type Artifact, readArtifact } from './artifact.ts'

export interface Part {
  type: string
  id?: unknown
  data?: unknown
}

export interface Message {
  id: string
  role: string
  parts: readonly Part[]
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
}

const isArtifact = (part: Part): boolean => part.type === 'data-artifact'
const isEdit = (part: Part): boolean => typeof part.id === 'string' && part.id.startsWith('edit-')

/** An edit's id is its own, since the page and the server may file it under different messages. */
export function versionId(messageId: string, partId: string): string {
  return partId.startsWith('edit-') ? partId : `${messageId}/${partId}`
}

const artifacts = new WeakMap<Part, Artifact>()

function artifactOf(part: Part): Artifact {
  const artifact = artifacts.get(part) ?? readArtifact(part.data)
  artifacts.set(part, artifact)
  return artifact
}

/** The part that a running answer is working on: its last artifact, unless text has followed. */
function partInProgress(message: Message | undefined): Part | undefined {
  if (message?.role !== 'assistant') return undefined
  return message.parts.findLast(
    (part) => part.type === 'text' || (isArtifact(part) && !isEdit(part)),
  )
}

/** Every version of every artifact, oldest first. */
export function collectVersions(messages: readonly Message[], streaming: boolean): Version[] {
  const inProgress = streaming ? partInProgress(messages.at(-1)) : undefined
  const versions = new Map<string, Version>()
  const counts = new Map<string, number>()

  for (const { id: messageId, parts } of messages) {
    for (const [position, part] of parts.filter(isArtifact).entries()) {
      const id = versionId(messageId, typeof part.id === 'string' ? part.id : `#${position}`)
      const artifact = artifactOf(part)
      const known = versions.get(id)
      const number = known?.number ?? (counts.get(artifact.key) ?? 0) + 1
      if (!known) counts.set(artifact.key, number)
      const state = { byUser: isEdit(part), writing: part === inProgress }
      versions.set(id, { ...artifact, ...state, id, messageId, part, number })
    }
  }
  return [...versions.values()]
}
