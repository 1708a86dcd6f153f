import type { ChatRecord } from '../../db/chat-table.ts'
import type { MessageOutline, MessageRecord } from '../../db/message-table.ts'
import type { UIMessage } from '../../protocol/message.ts'

/** What has been read of one chat: every message's place, and the content of some. */
export class KnownMessages {
  readonly byId = new Map<string, MessageOutline>()
  readonly children = new Map<string | null, MessageOutline[]>()
  readonly loaded = new Map<string, MessageRecord>()
  /** By message id, for those that have a transcript. */
  readonly transcriptSizes = new Map<string, number>()
  /** Of all messages, on every branch. */
  size = 0
  /** How many messages there were when it was first kept. */
  firstCount?: number
  /** How far the store has been read: to this position, and at this revision of the chat. */
  readonly readTo = { position: -1, revision: 0 }
  /** The conversation that was last asked for, as far as it is still right. */
  readonly #branch: UIMessage[] = []
  readonly #onBranch = new Set<string>()

  /** A message that is known already has changed, so its content is forgotten. */
  note(outline: MessageOutline): void {
    const earlier = this.byId.get(outline.id)
    this.size += outline.size - (earlier?.size ?? 0)
    this.loaded.delete(outline.id)
    if (outline.transcriptSize > 0) this.transcriptSizes.set(outline.id, outline.transcriptSize)
    // A message names its siblings, so they change with it.
    if (this.isOnBranch(outline.parentId)) this.#cutBranchAfter(outline.parentId)
    if (earlier) return void Object.assign(earlier, outline)
    this.byId.set(outline.id, outline)
    const siblings = this.children.get(outline.parentId)
    if (siblings) siblings.push(outline)
    else this.children.set(outline.parentId, [outline])
  }

  /** `null` is the start of the chat, which is on every branch. */
  isOnBranch(id: string | null): boolean {
    return id === null || this.#onBranch.has(id)
  }

  /** The conversation up to the message `id` of the branch, and then `messages`. */
  continueBranch(id: string | null, messages: UIMessage[]): UIMessage[] {
    this.#cutBranchAfter(id)
    for (const message of messages) {
      this.#branch.push(message)
      this.#onBranch.add(message.id)
    }
    return [...this.#branch]
  }

  #cutBranchAfter(id: string | null): void {
    while (this.#branch.length > 0 && this.#branch.at(-1)!.id !== id) {
      this.#onBranch.delete(this.#branch.pop()!.id)
    }
  }
}

/** A shorter chat is read about as fast as it could be checked for changes. */
const fewestMessages = 50

/**
 * Messages that come turn by turn lie scattered in memory, where walking them takes twice as long.
 * So a chat is read afresh once it has grown by a tenth, which costs little per turn.
 */
function isScattered(count: number, firstCount: number): boolean {
  return count - firstCount > Math.max(100, firstCount / 10)
}

/**
 * Keeps the long chats that were last written to, so that a new turn reads only what has changed.
 * A chat is taken out for a transaction, and comes back only if that commits.
 */
export class RecentChats {
  readonly #maxBytes: number
  /** Least recently used first. */
  readonly #chats = new Map<string, { createdAt: number; known: KnownMessages }>()
  #bytes = 0

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes
  }

  take({ id, createdAt, revision }: ChatRecord): KnownMessages {
    const kept = this.#chats.get(id)
    this.#drop(id)
    // Another instance may have deleted the chat and begun one with the same id.
    const isSameChat = kept?.createdAt === createdAt && kept.known.readTo.revision <= revision
    return isSameChat ? kept.known : new KnownMessages()
  }

  /** `chat` is as it was when `known` was brought up to date. */
  keep({ id, createdAt, revision }: ChatRecord, known: KnownMessages): void {
    known.readTo.revision = revision
    const count = known.byId.size
    if (count < fewestMessages || known.size > this.#maxBytes) return
    if (isScattered(count, (known.firstCount ??= count))) return
    this.#drop(id)
    this.#chats.set(id, { createdAt, known })
    this.#bytes += known.size
    for (const oldest of this.#chats.keys()) {
      if (this.#bytes <= this.#maxBytes) return
      this.#drop(oldest)
    }
  }

  #drop(id: string): void {
    this.#bytes -= this.#chats.get(id)?.known.size ?? 0
    this.#chats.delete(id)
  }
}
