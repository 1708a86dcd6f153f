import { randomUUID } from 'node:crypto'
import { FlowhostError } from '../../core/error.ts'
import { weigh } from '../../core/json.ts'
import type { ChatStore } from '../../db/chat-store.ts'
import type { ArtifactEdit } from '../../protocol/artifact-edit.ts'
import type { AnyArtifact } from '../../protocol/parts.ts'
import { refuseFullChat } from '../answering/accept.ts'
import { type Caller, owned } from '../caller.ts'
import type { Limits } from '../limits.ts'
import type { Hold } from '../memory-budget.ts'
import { editPrefix, MessageTree } from './message-tree.ts'

/** What people change by hand in the canvas. */
export class ArtifactEdits {
  readonly #store: ChatStore
  readonly #limits: Limits

  constructor(store: ChatStore, limits: Limits) {
    this.#store = store
    this.#limits = limits
  }

  /** An answer in progress is not stored yet, so its version follows this one and both stay. */
  add(caller: Caller, id: string, artifact: AnyArtifact, hold: Hold): Promise<ArtifactEdit> {
    const part = { type: 'data-artifact' as const, id: editPrefix + randomUUID(), data: artifact }
    return this.#store.transaction(async ({ chats, messages }) => {
      const { leafId } = owned(caller, await chats.get(id), 'chat')
      const tree = await MessageTree.open(messages, id, hold)
      refuseFullChat(tree.size + weigh(part), this.#limits)
      const message = await tree.find(leafId)
      if (!message) throw new FlowhostError('not_found', 'This chat has no message yet.')
      await messages.update(id, { ...message, parts: [...message.parts, part] })
      return { messageId: message.id, part }
    })
  }
}
