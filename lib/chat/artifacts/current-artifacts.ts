import { identityOf, nameOf, textOf } from '../../protocol/artifact.ts'
import type { Artifact } from '../../protocol/parts.ts'
import { getContext } from '../../workflow/index.ts'
import { artifactEvent } from '../authoring/events.ts'
import { type MessageLike, ServerMessage } from '../authoring/server-message.ts'

export type IdentifiedArtifact = Artifact & { artifact_id: string }

/**
 * The newest finished version of each document and each piece of code in a conversation, with the
 * user's edits. The one that changed last comes last.
 */
export function currentArtifacts(messages: readonly MessageLike[]): IdentifiedArtifact[] {
  return newestOf(messages.flatMap((message) => new ServerMessage(message).artifacts))
}

export function newestOf(versions: readonly Artifact[]): IdentifiedArtifact[] {
  const newest = new Map<string, IdentifiedArtifact>()
  for (const version of versions) {
    if (textOf(version) === undefined) continue
    const artifact_id = identityOf(version)
    newest.delete(artifact_id)
    newest.set(artifact_id, { ...version, artifact_id })
  }
  return [...newest.values()]
}

/** An identity for a new artifact. It is made from the name, which models copy without fault. */
export function newArtifactId(artifact: Artifact, others: readonly Artifact[]): string {
  const taken = new Set(others.map(identityOf))
  const plain = `${artifact.type}:${nameOf(artifact)}`
  let id = plain
  for (let copy = 2; taken.has(id); copy++) id = `${plain} (${copy})`
  return id
}

/** Shows an artifact in the canvas. However often an answer shows it, that makes one version. */
export function showArtifact(artifact: Artifact): void {
  const id = `artifact:${identityOf(artifact)}`
  getContext().sendEvent(artifactEvent.with({ type: 'data-artifact', id, data: artifact }))
}
