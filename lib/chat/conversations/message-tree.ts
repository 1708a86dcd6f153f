import { createHash, randomUUID } from 'node:crypto'
import { FlowhostError } from '../../core/error.ts'
import { isRecord } from '../../core/json.ts'
import {
  type MessageOutline,
  type MessageRecord,
  type MessageTable,
  sizeOf,
} from '../../db/message-table.ts'
import { isEdit } from '../../protocol/artifact.ts'
import type { IncomingMessage } from '../../protocol/chat-request.ts'
import type { UIMessage } from '../../protocol/message.ts'
import type { MessageMemory } from '../../protocol/record.ts'
import type { Hold } from '../memory-budget.ts'
import { KnownMessages } from './known-messages.ts'

/** No model has room for more of the latest tool results than this, so older ones are not loaded. */
const transcriptBytes = 4 * 2 ** 20

/**
 * All branches of one chat, for the length of a transaction. It knows every message's place, and
 * loads the content only of those that are asked for, counting it against `hold`.
 */
export class MessageTree {
  /** The messages that `place` added, to be stored. */
  readonly added = new Set<MessageRecord>()
  readonly known: KnownMessages
  readonly #table: MessageTable
  readonly #chatId: string
  readonly #hold: Hold

  /** The tree of a chat that has no message yet. */
  constructor(table: MessageTable, chatId: string, hold: Hold, known = new KnownMessages()) {
    this.#table = table
    this.#chatId = chatId
    this.#hold = hold
    this.known = known
  }

  /** Reads what `known` lacks. To bring that up to date, the transaction must have locked the chat. */
  static async open(
    table: MessageTable,
    chatId: string,
    hold: Hold,
    known = new KnownMessages(),
  ): Promise<MessageTree> {
    if (known.loaded.size > 0) hold.take(known.size)
    for (const outline of await table.outlineSince(chatId, known.readTo)) {
      known.note(outline)
      known.readTo.position = Math.max(known.readTo.position, outline.position)
    }
    return new MessageTree(table, chatId, hold, known)
  }

  get count(): number {
    return this.known.byId.size
  }

  /** The size of all messages, on every branch. */
  get size(): number {
    return this.known.size
  }

  /** Throws if there is none, since the id came from a client. */
  outlineOf(id: string): MessageOutline {
    const outline = this.known.byId.get(id)
    if (outline) return outline
    throw new FlowhostError('not_found', `This chat has no message ${JSON.stringify(id)}.`)
  }

  async find(id: string | null | undefined): Promise<MessageRecord | undefined> {
    const outline = this.known.byId.get(id ?? '')
    return outline && (await this.#load([outline]))[0]
  }

  /** The newest answer that a run has given to this message. */
  async answerTo(id: string): Promise<MessageRecord | undefined> {
    for (const child of this.#childrenOf(id).toReversed()) {
      const answer = await this.find(child.id)
      if (answer?.metadata.runId && !answer.metadata.late) return answer
    }
  }

  /** To this message from the first, or from the one after the last that `isReached`. */
  pathTo(id: string | null, isReached = (_id: string): boolean => false): MessageOutline[] {
    const path: MessageOutline[] = []
    for (let next = id; next !== null && !isReached(next); next = path.at(-1)!.parentId) {
      path.push(this.outlineOf(next))
    }
    return path.reverse()
  }

  /** The messages may serve the chat's next turn too, so they must not be changed. */
  async conversationTo(id: string | null): Promise<UIMessage[]> {
    const rest = this.pathTo(id, (each) => this.known.isOnBranch(each))
    const messages = (await this.#load(rest)).map((message) => this.toUIMessage(message))
    return this.known.continueBranch(rest[0] ? rest[0].parentId : id, messages)
  }

  /** What is kept for models beside these messages, by message id. */
  async memoriesOf(conversation: UIMessage[]): Promise<Map<string, MessageMemory>> {
    if (conversation.length <= 1) return new Map()
    const ids: string[] = []
    let bytes = 0
    const sizes = this.known.transcriptSizes
    const transcribed = sizes.size > 0 ? conversation.filter(({ id }) => sizes.has(id)) : []
    for (const { id } of transcribed.reverse()) {
      if (ids.length > 0 && bytes + sizes.get(id)! > transcriptBytes) break
      ids.push(id)
      bytes += sizes.get(id)!
    }
    this.#hold.take(bytes)
    return this.#table.memories(this.#chatId, ids)
  }

  /** The id that ends the most recent conversation which passes through this message. */
  newestLeafUnder(id: string): string {
    let newest = this.outlineOf(id).id
    const below = new Set([id])
    for (const message of this.known.byId.values()) {
      if (message.parentId === null || !below.has(message.parentId)) continue
      below.add((newest = message.id))
    }
    return newest
  }

  /** The stored copy of a message that a client has sent before under the same id. */
  async recognize(message: IncomingMessage): Promise<MessageRecord | undefined> {
    const namesake = await this.find(message.id)
    if (!namesake) return undefined
    // A client may have seen only the start of an answer, so an answer's id is enough.
    if (namesake.role === 'assistant' && message.role === 'assistant') return namesake
    return contentOf(namesake) === contentOf(message) ? namesake : this.find(variantId(message))
  }

  /** Adds a message. `useChat` reuses the id of a message that it edits, so that gets its own. */
  place(message: IncomingMessage, parentId: string | null): MessageRecord {
    const { id, role, parts, metadata } = message
    // A client that continues another chat's conversation sends that chat's questions along.
    const { questions, waits, late, resumable, feedback, ...own } = isRecord(metadata)
      ? metadata
      : {}
    const record: MessageRecord = {
      id: this.#unused(id) ?? this.#unused(id && variantId(message)) ?? randomUUID(),
      parentId,
      role,
      parts,
      metadata: { ...own, createdAt: Date.now() },
    }
    this.added.add(record)
    this.known.note({ id: record.id, parentId, role, size: sizeOf(record), transcriptSize: 0 })
    this.known.loaded.set(record.id, record)
    return record
  }

  /** Finds or adds each message of a conversation, branching off where it differs. */
  async placeConversation(
    messages: IncomingMessage[],
    leafId: string | null,
  ): Promise<MessageRecord[]> {
    const named = messages.flatMap(({ id }) => this.known.byId.get(id ?? '') ?? [])
    // One query for the likely ones. A client that keeps no ids mostly continues the last branch.
    await this.#load(named.length > 0 ? named : this.pathTo(leafId).slice(0, messages.length))
    const records: MessageRecord[] = []
    for (const message of messages) {
      const parentId = records.at(-1)?.id ?? null
      const known = await this.recognize(message)
      // A request that uses one id twice holds two messages, not one.
      const stored =
        known && !this.added.has(known) ? known : await this.#findByText(message, parentId)
      records.push(stored ?? this.place(message, parentId))
    }
    return records
  }

  toUIMessage({ id, parentId, role, parts, metadata }: MessageRecord): UIMessage {
    const siblings = this.#childrenOf(parentId)
    const branches = siblings.length > 1 ? siblings.map((sibling) => sibling.id) : undefined
    // A client may have sent `branches` of its own.
    const isRight = branches === metadata.branches
    return { id, role, parts, metadata: isRight ? metadata : { ...metadata, branches } }
  }

  async #load(outlines: MessageOutline[]): Promise<MessageRecord[]> {
    const { loaded } = this.known
    const missing = [...new Set(outlines.filter(({ id }) => !loaded.has(id)))]
    if (missing.length > 0) {
      this.#hold.take(missing.reduce((bytes, { size }) => bytes + size, 0))
      const ids = missing.map(({ id }) => id)
      for (const record of await this.#table.getMany(this.#chatId, ids))
        loaded.set(record.id, record)
    }
    return outlines.map(({ id }) => loaded.get(id)).filter((record) => record !== undefined)
  }

  #childrenOf(id: string | null): MessageOutline[] {
    return this.known.children.get(id) ?? []
  }

  #unused(id: string | undefined): string | undefined {
    return id === undefined || this.known.byId.has(id) ? undefined : id
  }

  /** For clients that keep no ids, or make up their own for answers. */
  async #findByText(
    message: IncomingMessage,
    parentId: string | null,
  ): Promise<MessageRecord | undefined> {
    if (message.id !== undefined && message.role !== 'assistant') return undefined
    const siblings = await this.#load(this.#childrenOf(parentId))
    const content = siblings.length > 0 && contentOf(message)
    return siblings.findLast((sibling) => contentOf(sibling) === content)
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
