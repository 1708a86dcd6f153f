import { logger } from '../core/log.ts'
import { checkIndex } from '../rag/indexing/app-index.ts'
import { openStore } from '../db/chat-store.ts'
import { Answers, shuttingDown } from './answering/answers.ts'
import { Chats } from './conversations/chats.ts'
import type { Limits } from './limits.ts'
import { startRetention } from './conversations/retention.ts'
import { Runner } from './answering/runner.ts'
import { Uploads } from './conversations/uploads.ts'
import type { Workflows } from './answering/workflows.ts'

export interface ChatServiceOptions {
  workflows: Workflows
  limits: Limits
  devMode: boolean
  retentionDays?: number
  databaseUrl?: string
}

/** Everything that a server does, with no HTTP in it. */
export interface ChatService {
  answers: Answers
  chats: Chats
  uploads: Uploads
  workflows: Workflows
  /** Throws the cause when a message sent now would not be answered. */
  checkHealth(): Promise<void>
  close(): Promise<void>
}

/** Resolves once the store is open and the runs of dead servers have been taken over. */
export async function openChatService(options: ChatServiceOptions): Promise<ChatService> {
  const { workflows, limits, devMode, retentionDays, databaseUrl } = options
  const store = await openStore(databaseUrl)
  const runner = new Runner({ store, workflows, limits, devMode })
  await runner.keeper.start().catch(async (error: unknown) => {
    await store.close()
    throw error
  })
  const answers = new Answers(runner, { store, workflows, limits, devMode })
  const retention = retentionDays === undefined ? undefined : startRetention(store, retentionDays)
  let closing: Promise<void> | undefined

  async function close(): Promise<void> {
    retention?.stop()
    await answers.close()
    await runner.close().catch((err: unknown) => {
      logger().error({ err }, 'Could not hand runs over. They continue when the lease ends.')
    })
    await store.close()
  }

  return {
    answers,
    chats: new Chats(store, runner, answers),
    uploads: new Uploads(store),
    workflows,
    async checkHealth() {
      if (closing) throw shuttingDown()
      // A write, so that a full disk shows.
      await runner.keeper.lease.renew()
      await checkIndex()
    },
    close: () => (closing ??= close()),
  }
}
