import { FlowhostError } from '../../core/error.ts'
import type { ChatStore, Tables } from '../../db/chat-store.ts'
import type { ChatQuery, ChatRecord } from '../../db/chat-table.ts'
import type { Chat, ChatList, ChatSummary, RunReport } from '../../protocol/api.ts'
import type { UIMessage } from '../../protocol/message.ts'
import { isAnswering, runActive } from '../answering/admission.ts'
import type { Answers } from '../answering/answers.ts'
import { describeWork, parseReport } from '../answering/run-report.ts'
import type { Runner } from '../answering/runner.ts'
import { getMessageTextContent } from '../authoring/server-message.ts'
import { type Caller, nobody, owned, reaches } from '../caller.ts'
import type { Hold } from '../memory-budget.ts'
import { waitsOf } from '../waiting/pause.ts'
import { schedulePrefix } from '../waiting/schedule.ts'
import { MessageTree } from './message-tree.ts'
import { withQuestionsRevised } from './question-record.ts'
import { removeUploadedFiles } from '../uploads/uploads.ts'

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

  async revision(caller: Caller, id: string): Promise<number> {
    return owned(caller, await this.#store.use(({ chats }) => chats.get(id)), 'chat').revision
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
        if ((await runs.unfinishedIn(id)).some(isAnswering)) throw runActive()
        const tree = await MessageTree.open(messages, id, hold)
        await chats.selectLeaf(id, tree.newestLeafUnder(change.branch))
      }
      return readChat(tables, caller, id, hold)
    })
  }

  /** Stops its run, and deletes it with its messages, runs and uploads. */
  async delete(caller: Caller, id: string): Promise<void> {
    await this.#answers.cancel(caller, id, 'all')
    const unused = await this.#store.transaction(async (tables) => {
      owned(caller, await tables.chats.get(id), 'chat')
      return deleteChat(tables, id)
    })
    await removeUploadedFiles(unused)
  }

  /** The conversation up to a run's last answer, or that answer `alone`. */
  answerOf(
    caller: Caller,
    runId: string,
    hold: Hold,
    { alone }: { alone: boolean },
  ): Promise<{ chatId: string; messages: UIMessage[] }> {
    return this.#store.use(async ({ runs, messages }) => {
      const { chatId, answerId } = owned(caller, await runs.get(runId), 'run')
      const tree = await MessageTree.open(messages, chatId, hold)
      const { id } = tree.outlineOf(answerId)
      return { chatId, messages: alone ? [(await tree.find(id))!] : await tree.conversationTo(id) }
    })
  }

  /** Admins also see the runs of schedules that have no user. */
  run(caller: Caller & { isAdmin?: boolean }, id: string): Promise<RunReport> {
    return this.#store.use(async ({ runs, spans, messages }) => {
      const found = await runs.get(id)
      const isOverseen = caller.isAdmin && found?.owner.startsWith(schedulePrefix)
      const run = isOverseen ? found! : owned(caller, found, 'run')
      const { chatId, workflow, status, createdAt, updatedAt } = run
      const answer = status === 'completed' && (await messages.get(chatId, run.answerId))
      const text = answer ? getMessageTextContent(answer) : undefined
      return {
        id,
        chatId,
        workflow,
        status,
        error: run.error ?? undefined,
        result: run.result === null ? text : JSON.parse(run.result),
        waits: status === 'waiting' ? waitsOf(run) : undefined,
        createdAt,
        updatedAt,
        ...describeWork(this.#runner.report(run) ?? parseReport(run.report), await spans.of(id)),
      }
    })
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
  const unfinished = await tables.runs.unfinishedIn(id)
  const alive = unfinished.filter(({ stranded }) => stranded === null)
  const strandedIds = unfinished.flatMap((run) => (alive.includes(run) ? [] : run.id))
  const isRunning = alive.some(({ status }) => status === 'running')
  return {
    ...toSummary(chat),
    status: isRunning ? 'running' : alive.length > 0 ? 'waiting' : 'idle',
    revision: chat.revision,
    waits: unfinished.flatMap(waitsOf),
    shared: (await tables.shares.of(id)).length > 0,
    // A stranded run's questions stay open in the store, for the code that can continue it.
    messages: (await tree.conversationTo(chat.leafId)).map((message) =>
      strandedIds.includes(message.metadata?.runId ?? '')
        ? { ...message, ...withQuestionsRevised(message, { stillOpen: [] }) }
        : message,
    ),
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
