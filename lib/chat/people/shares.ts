import { randomBytes } from 'node:crypto'
import { FlowhostError } from '../../core/error.ts'
import { isRecord } from '../../core/json.ts'
import type { ChatStore } from '../../db/chat-store.ts'
import type { MessagePart, UIMessage } from '../../protocol/message.ts'
import { isPart } from '../../protocol/part-types.ts'
import type { SharedChat } from '../../protocol/people.ts'
import type { Access } from '../access.ts'
import { urlOfUpload } from '../authoring/stored-file.ts'
import { type Caller, owned } from '../caller.ts'
import { MessageTree } from '../conversations/message-tree.ts'
import type { Hold } from '../memory-budget.ts'
import { maySee } from './audience.ts'

/** Read-only links to a chat's branch as it stood. */
export class Shares {
  readonly #store: ChatStore
  readonly #access: Access

  constructor(store: ChatStore, access: Access) {
    this.#store = store
    this.#access = access
  }

  /** Gives the link's token. A branch that has not changed keeps the one that it has. */
  create(caller: Caller, chatId: string, hold: Hold): Promise<string> {
    return this.#store.transaction(async ({ chats, messages, shares }) => {
      const { leafId, title } = owned(caller, await chats.get(chatId), 'chat')
      if (!leafId) throw new FlowhostError('not_found', 'This chat has no message yet.')
      const branch = await (await MessageTree.open(messages, chatId, hold)).conversationTo(leafId)
      const partCounts = branch.map(({ parts }) => parts.length).join()
      const share = { chatId, leafId, partCounts, title }
      const same = (await shares.of(chatId)).find(
        (each) => each.leafId === leafId && each.partCounts === partCounts,
      )
      if (same) return same.token
      const token = randomBytes(24).toString('base64url')
      await shares.create({ ...share, token, createdAt: Date.now() })
      return token
    })
  }

  /** Ends every link to the chat. */
  revoke(caller: Caller, chatId: string): Promise<void> {
    return this.#store.transaction(async ({ chats, shares }) => {
      await shares.deleteAllOf(owned(caller, await chats.get(chatId), 'chat').id)
    })
  }

  read({ user }: Caller, token: string, hold: Hold): Promise<SharedChat> {
    return this.#store.use(async (tables) => {
      const share = await tables.shares.get(token)
      if (!share) throw noSuchLink()
      const tree = await MessageTree.open(tables.messages, share.chatId, hold)
      const counts = share.partCounts.split(',').map(Number)
      const messages = (await tree.conversationTo(share.leafId)).map((message, index) => ({
        ...message,
        parts: message.parts.slice(0, counts[index]),
      }))
      if (!(await maySee(tables, this.#access, user, messages))) throw noSuchLink()
      const shown = JSON.stringify(messages.flatMap(forViewers)).replaceAll(
        urlOfUpload(''),
        filesOf(token),
      )
      return { title: share.title, sharedAt: share.createdAt, messages: JSON.parse(shown) }
    })
  }

  /** The name of a file of the chat that the shared messages link to. */
  async fileName(caller: Caller, token: string, id: string, hold: Hold): Promise<string> {
    const { messages } = await this.read(caller, token, hold)
    const upload = await this.#store.use(async ({ shares, uploads }) => {
      const attached = await uploads.idsIn((await shares.get(token))?.chatId ?? '')
      return attached.includes(id) ? uploads.get(id) : undefined
    })
    if (upload && JSON.stringify(messages).includes(filesOf(token) + id)) return upload.name
    throw noSuchLink()
  }
}

const filesOf = (token: string): string => `/api/files/shared/${token}/`

/** What tools returned and what the model thought may name documents that no source does. */
function forViewers({ id, role, parts, metadata }: UIMessage): UIMessage[] {
  if (role === 'system') return []
  const shown = parts.flatMap((part): MessagePart[] => {
    if (isPart(part, 'reasoning') || isPart(part, 'suggested_questions')) return []
    const isCard = isPart(part, 'event') && isRecord(part.data)
    return [isCard ? { ...part, data: { ...(part.data as object), data: undefined } } : part]
  })
  const { status, createdAt, late } = metadata ?? {}
  return [{ id, role, parts: shown, metadata: { status, createdAt, late } }]
}

function noSuchLink(): FlowhostError {
  const message =
    'This link does not work. It may have been revoked, or the chat may draw on something that you cannot open.'
  return new FlowhostError('not_found', message)
}
