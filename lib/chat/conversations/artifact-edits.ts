import { randomUUID } from 'node:crypto'
import { FlowhostError } from '../../core/error.ts'
import { weigh } from '../../core/json.ts'
import type { ChatStore } from '../../db/chat-store.ts'
import type { MessageRecord } from '../../db/message-table.ts'
import type { ArtifactEdit, ArtifactEditRequest } from '../../protocol/artifact-edit.ts'
import {
  type ArtifactPart,
  editPrefix,
  identityOf,
  isArtifactPart,
  isEdit,
  textOf,
  withoutMarks,
} from '../../protocol/artifact.ts'
import { isAnswering, refuseFullChat } from '../answering/admission.ts'
import { type Caller, owned } from '../caller.ts'
import type { Limits } from '../limits.ts'
import type { Hold } from '../memory-budget.ts'
import { mergedWith, unseenPrefix, upwardsFrom, versionsIn } from './artifact-versions.ts'
import { MessageTree } from './message-tree.ts'
import { isQuestion } from './questions.ts'

/** What people change by hand in the canvas. */
export class ArtifactEdits {
  readonly #store: ChatStore
  readonly #limits: Limits

  constructor(store: ChatStore, limits: Limits) {
    this.#store = store
    this.#limits = limits
  }

  /** An answer in progress is not stored yet. Its version follows this one, and takes it in. */
  add(caller: Caller, id: string, request: ArtifactEditRequest, hold: Hold): Promise<ArtifactEdit> {
    const { base } = request
    const artifact = withoutMarks(request.artifact)
    const identity = identityOf(artifact)
    return this.#store.transaction(async ({ chats, messages, runs }) => {
      const { leafId } = owned(caller, await chats.get(id), 'chat')
      const tree = await MessageTree.open(messages, id, hold)
      const leaf = await tree.find(leafId)
      if (!leaf) throw new FlowhostError('not_found', 'This chat has no message yet.')

      const newest = await newestVersion(upwardsFrom(messages, id, leafId), identity)
      const data = base === undefined ? artifact : mergedWith(artifact, base, newest?.part.data)
      const repeated = base !== undefined && newest && sameEdit(newest, textOf(data))
      if (repeated) return repeated

      const run = (await runs.unfinishedIn(id)).find(isAnswering)
      const partId = (run ? unseenPrefix(run.answerId) : editPrefix) + randomUUID()
      const part = { type: 'data-artifact' as const, id: partId, data }
      const isKnown = newest !== undefined || leaf.parts.some(isArtifactPart)
      const [home = leaf, other] = run || !isKnown ? [] : await homesOf(tree, leaf, identity)
      refuseFullChat(tree.size + weigh(part) * (other ? 2 : 1), this.#limits)
      for (const message of other ? [home, other] : [home]) {
        await messages.update(id, { ...message, parts: [...message.parts, part] })
      }
      return { messageId: home.id, part, alsoIn: other?.id }
    })
  }
}

interface Found {
  messageId: string
  part: ArtifactPart
}

async function newestVersion(
  newestFirst: AsyncIterable<MessageRecord>,
  identity: string,
): Promise<Found | undefined> {
  for await (const message of newestFirst) {
    const part = versionsIn(message, identity).at(-1)
    if (part) return { messageId: message.id, part }
  }
}

/** A save whose response was lost comes again, and must not make a second version. */
function sameEdit(found: Found, text: string | undefined): ArtifactEdit | undefined {
  const isSame = isEdit(found.part) && text !== undefined && textOf(found.part.data) === text
  return isSame ? (found as ArtifactEdit) : undefined
}

/**
 * The messages that get an edit. Retrying or rewording the last question replaces its turn, so the
 * edit goes before that turn, unless it changes what the turn has made. The turn gets it too if it
 * holds other versions, which would otherwise seem newer.
 */
async function homesOf(
  tree: MessageTree,
  leaf: MessageRecord,
  identity: string,
): Promise<MessageRecord[]> {
  const turn = [leaf]
  let before = await tree.find(leaf.parentId)
  for (; before && !isQuestion(turn[0]!); before = await tree.find(before.parentId)) {
    turn.unshift(before)
  }
  const [question = leaf] = turn
  const { status, resumable } = leaf.metadata
  const hasMadeIt = turn.some((each) => versionsIn(each, identity).some((part) => !isEdit(part)))
  if (hasMadeIt && status !== 'failed' && status !== 'cancelled') return [leaf]

  // A retry keeps what the person has said, and the copy must follow every version that is kept.
  const kept = turn.findLast(
    (each) => each.role === 'user' && (resumable || versionsIn(each, identity).length > 0),
  )
  const lasting = kept ?? before ?? question
  const hasVersions = turn.some(({ parts }) => parts.some(isArtifactPart))
  return hasVersions && lasting !== leaf ? [leaf, lasting] : [lasting]
}
