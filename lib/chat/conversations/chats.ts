import { FlowhostError } from '../../core/error.ts'
import type { ChatStore, Tables } from '../../db/chat-store.ts'
import type { ChatQuery, ChatRecord } from '../../db/chat-table.ts'
import type { Chat, ChatList, ChatSummary, RunReport } from '../../protocol/api.ts'
import { runActive } from '../answering/accept.ts'
import type { Answers } from '../answering/answers.ts'
import { describeWork, parseReport } from '../answering/run-report.ts'
import type { Runner } from '../answering/runner.ts'
import { type Caller, nobody, owned, reaches } from '../caller.ts'
import type { Hold } from '../memory-budget.ts'
import { MessageTree } from './message-tree.ts'
import { removeUploadedFiles } from './uploads.ts'

/** Stored chats and their runs, each for its owner only. */
export class Chats {
  readonly #store: ChatStore
  readonly #runner: Runner
  readonly #answers: Answers

  constructor(store: ChatStore, runner: Runner, answers: Answers) {
    this.#store = store
    this.#runner = runner
    this.#answers = answers
  }

  async list(
    { owner }: Caller,
    { text, cursor, limit }: { text?: string; cursor?: string; limit: number },
  ): Promise<ChatList> {
    if (owner === nobody.owner) return { chats: [], nextCursor: null }
    const query = { owner, text, after: cursor ? parseCursor(cursor) : undefined, limit: limit + 1 }
    const found = await this.#store.use(({ chats }) => chats.list(query))
    const last = found.length > limit ? found[limit - 1] : undefined
    return {
      chats: found.slice(0, limit).map(toSummary),
      nextCursor: last ? Buffer.from(`${last.updatedAt} ${last.id}`).toString('base64url') : null,
    }
  }

  async exists(caller: Caller, id: string): Promise<boolean> {
    const chat = await this.#store.use(({ chats }) => chats.get(id))
    return chat !== undefined && reaches(caller, chat)
  }

  get(caller: Caller, id: string, hold: Hold): Promise<Chat> {
    return this.#store.transaction((tables) => readChat(tables, caller, id, hold))
  }

  change(
    caller: Caller,
    id: string,
    change: { title?: string; branch?: string },
    hold: Hold,
  ): Promise<Chat> {
    return this.#store.transaction(async (tables) => {
      const { chats, messages, runs } = tables
      owned(caller, await chats.get(id), 'chat')
      if (change.title !== undefined) await chats.rename(id, change.title)
      if (change.branch !== undefined) {
        if ((await runs.unfinishedIn(id))?.status === 'running') throw runActive()
        const tree = await MessageTree.open(messages, id, hold)
        await chats.selectLeaf(id, tree.newestLeafUnder(change.branch))
      }
      return readChat(tables, caller, id, hold)
    })
  }

  /** Stops its run, and deletes it with its messages, runs and uploads. */
  async delete(caller: Caller, id: string): Promise<void> {
    await this.#answers.cancel(caller, id)
    const unused = await this.#store.transaction(async (tables) => {
      owned(caller, await tables.chats.get(id), 'chat')
      return deleteChat(tables, id)
    })
    await removeUploadedFiles(unused)
  }

  async run(caller: Caller, id: string): Promise<RunReport> {
    const { run, trace } = await this.#store.use(async ({ runs, spans }) => ({
      run: owned(caller, await runs.get(id), 'run'),
      trace: await spans.of(id),
    }))
    const { chatId, workflow, status, createdAt, updatedAt } = run
    const work = describeWork(this.#runner.report(run) ?? parseReport(run.report), trace)
    return {
      id,
      chatId,
      workflow,
      status,
      error: run.error ?? undefined,
      createdAt,
      updatedAt,
      ...work,
    }
  }
}

/** Returns the uploads that no other chat uses. Remove their files after the commit. */
export async function deleteChat({ chats, uploads }: Tables, id: string): Promise<string[]> {
  const uploadIds = await uploads.idsIn(id)
  await chats.delete(id)
  return uploads.deleteUnattached(uploadIds)
}

async function readChat(tables: Tables, caller: Caller, id: string, hold: Hold): Promise<Chat> {
  const chat = owned(caller, await tables.chats.get(id), 'chat')
  const tree = await MessageTree.open(tables.messages, id, hold)
  const status = (await tables.runs.unfinishedIn(id))?.status
  return {
    ...toSummary(chat),
    status: status === 'running' || status === 'waiting' ? status : 'idle',
    shared: (await tables.shares.of(id)).length > 0,
    messages: await tree.conversationTo(chat.leafId),
  }
}

function toSummary({ id, title, workflow, createdAt, updatedAt }: ChatRecord): ChatSummary {
  return { id, title, workflow, createdAt, updatedAt }
}

function parseCursor(cursor: string): ChatQuery['after'] {
  const [, time, id] =
    /^(\d{1,15}) ([!-~]+)$/.exec(Buffer.from(cursor, 'base64url').toString()) ?? []
  if (time && id) return { updatedAt: Number(time), id }
  throw new FlowhostError(
    'invalid_request',
    'Pass the "nextCursor" of the page before as "cursor".',
  )
}
