import { createHash, randomUUID } from 'node:crypto'
import { FlowhostError } from '../../core/error.ts'
import { isRecord } from '../../core/json.ts'
import type { IncomingMessage } from '../../protocol/chat-request.ts'
import type { MessagePart, UIMessage } from '../../protocol/message.ts'
import type { MessageRecord } from '../../db/message-table.ts'

/** The ids of artifact parts that a person's edits add to a message start so. */
export const editPrefix = 'edit-'

export function isEdit(part: MessagePart): boolean {
  return part.type === 'data-artifact' && String(part.id).startsWith(editPrefix)
}

/** All branches of one chat. */
export class MessageTree {
  /** The messages that `place` added, to be stored. */
  readonly added = new Set<MessageRecord>()
  readonly #byId = new Map<string, MessageRecord>()
  readonly #children = new Map<string | null, MessageRecord[]>()

  /** `messages` are in the order that they were stored. */
  constructor(messages: MessageRecord[]) {
    for (const message of messages) this.#index(message)
  }

  get all(): MessageRecord[] {
    return [...this.#byId.values()]
  }

  /** Throws if there is none, since the id came from a client. */
  get(id: string): MessageRecord {
    const message = this.#byId.get(id)
    if (message) return message
    throw new FlowhostError('not_found', `This chat has no message ${JSON.stringify(id)}.`)
  }

  childrenOf(id: string | null): MessageRecord[] {
    return this.#children.get(id) ?? []
  }

  /** The conversation that ends with this message. */
  conversationTo(id: string | null): UIMessage[] {
    const path: MessageRecord[] = []
    for (let next = id; next !== null; next = this.get(next).parentId) path.push(this.get(next))
    return path.reverse().map((message) => this.toUIMessage(message))
  }

  /** The end of the most recent conversation that passes through this message. */
  newestLeafUnder(id: string): MessageRecord {
    let newest = this.get(id)
    const below = new Set([id])
    for (const message of this.#byId.values()) {
      if (message.parentId === null || !below.has(message.parentId)) continue
      below.add(message.id)
      newest = message
    }
    return newest
  }

  /** The stored copy of a message that a client has sent before under the same id. */
  recognize(message: IncomingMessage): MessageRecord | undefined {
    const namesake = message.id === undefined ? undefined : this.#byId.get(message.id)
    if (!namesake) return undefined
    // A client may have seen only the start of an answer, so an answer's id is enough.
    if (namesake.role === 'assistant' && message.role === 'assistant') return namesake
    if (contentOf(namesake) === contentOf(message)) return namesake
    return this.#byId.get(variantId(message))
  }

  /** Adds a message. `useChat` reuses the id of a message that it edits, so that gets its own. */
  place(message: IncomingMessage, parentId: string | null): MessageRecord {
    const { id, role, parts, metadata } = message
    const record: MessageRecord = {
      id: this.#unused(id) ?? this.#unused(id && variantId(message)) ?? randomUUID(),
      parentId,
      role,
      parts,
      metadata: { ...(isRecord(metadata) && metadata), createdAt: Date.now() },
    }
    this.added.add(record)
    this.#index(record)
    return record
  }

  /** Finds or adds each message of a conversation, branching off where it differs. */
  placeConversation(messages: IncomingMessage[]): MessageRecord[] {
    let parentId: string | null = null
    return messages.map((message) => {
      const record =
        this.#storedEarlier(this.recognize(message)) ??
        this.#findByText(message, parentId) ??
        this.place(message, parentId)
      parentId = record.id
      return record
    })
  }

  toUIMessage({ id, parentId, role, parts, metadata }: MessageRecord): UIMessage {
    const siblings = this.childrenOf(parentId)
    const branches = siblings.length > 1 ? siblings.map((sibling) => sibling.id) : undefined
    return { id, role, parts, metadata: { ...metadata, branches } }
  }

  #unused(id: string | undefined): string | undefined {
    return id === undefined || this.#byId.has(id) ? undefined : id
  }

  /** A request that uses one id twice holds two messages, not one. */
  #storedEarlier(record: MessageRecord | undefined): MessageRecord | undefined {
    return record && this.added.has(record) ? undefined : record
  }

  /** For clients that keep no ids, or make up their own for answers. */
  #findByText(message: IncomingMessage, parentId: string | null): MessageRecord | undefined {
    if (message.id !== undefined && message.role !== 'assistant') return undefined
    const content = contentOf(message)
    return this.childrenOf(parentId).findLast((child) => contentOf(child) === content)
  }

  #index(message: MessageRecord): void {
    this.#byId.set(message.id, message)
    const siblings = this.#children.get(message.parentId)
    if (siblings) siblings.push(message)
    else this.#children.set(message.parentId, [message])
  }
}

function contentOf({ role, parts }: Pick<MessageRecord, 'role' | 'parts'>): string {
  const said = parts.filter((part) => (role === 'assistant' ? part.type === 'text' : !isEdit(part)))
  return JSON.stringify([role, said.map((part) => (part.type === 'text' ? part.text : part))])
}

function variantId(message: IncomingMessage): string {
  const hash = createHash('sha256').update(contentOf(message)).digest('base64url')
  return `${message.id?.slice(0, 180).toWellFormed()}~${hash.slice(0, 12)}`
}
