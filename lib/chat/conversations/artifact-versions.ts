import type { MessageRecord, MessageTable } from '../../db/message-table.ts'
import type { RunRecord } from '../../db/run-record.ts'
import {
  type ArtifactHolder,
  type ArtifactPart,
  editPrefix,
  finishedIn,
  identityOf,
  textOf,
  withText,
} from '../../protocol/artifact.ts'
import type { MessagePart } from '../../protocol/message.ts'
import type { AnyArtifact } from '../../protocol/parts.ts'
import { mergeTexts } from '../../protocol/text-changes.ts'

/** A message and those before it, newest first. Only one is in memory at a time. */
export async function* upwardsFrom(
  messages: MessageTable,
  chatId: string,
  id: string | null,
): AsyncGenerator<MessageRecord> {
  for (let next = id; next !== null;) {
    const message = await messages.get(chatId, next)
    if (!message) return
    yield message
    next = message.parentId
  }
}

/** The finished versions of one artifact in a message, oldest first. */
export function versionsIn(message: ArtifactHolder, identity: string): ArtifactPart[] {
  return finishedIn(message).filter(({ data }) => identityOf(data) === identity)
}

/** How the id of an edit starts that was saved during this answer, whose workflow never saw it. */
export function unseenPrefix(answerId: string): string {
  return `${editPrefix}${answerId}-`
}

/** `artifact`, which was made from the text `base`, with what `newest` has changed since. */
export function mergedWith(artifact: AnyArtifact, base: string, newest: unknown): AnyArtifact {
  const [earlier, later] = [textOf(newest), textOf(artifact)]
  if (earlier === undefined || later === undefined || earlier === base) return artifact
  const { text, merge } = mergeTexts(base, earlier, later)
  return { ...withText(artifact, text), merge_state: merge }
}

/** The parts of an answer that has ended, with the edits that were saved while it was written. */
export async function withEditsMerged(
  messages: MessageTable,
  { chatId, parentId, answerId }: RunRecord,
  answer: Pick<MessageRecord, 'parts' | 'metadata'>,
): Promise<MessagePart[]> {
  const written = new Map(finishedIn(answer).map((part) => [identityOf(part.data), part]))
  const question = written.size > 0 && (await messages.get(chatId, parentId))
  if (!question) return answer.parts

  const isUnseen = ({ id }: ArtifactPart): boolean => String(id).startsWith(unseenPrefix(answerId))
  const merged = new Map<ArtifactPart, AnyArtifact>()
  for (const [identity, part] of written) {
    const edit = versionsIn(question, identity).findLast(isUnseen)
    if (!edit) continue
    for await (const message of upwardsFrom(messages, chatId, parentId)) {
      const seen = versionsIn(message, identity).findLast((each) => !isUnseen(each))
      if (!seen) continue
      merged.set(part, mergedWith(part.data as AnyArtifact, textOf(seen.data) ?? '', edit.data))
      break
    }
  }
  return answer.parts.map((part) => (merged.has(part) ? { ...part, data: merged.get(part) } : part))
}
