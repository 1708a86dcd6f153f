import { logger } from '../core/log.ts'
import { type DatabaseChoice, openStore } from '../db/chat-store.ts'
import { checkIndex } from '../rag/indexing/app-index.ts'
import { Answers, shuttingDown } from './answering/answers.ts'
import { Runner, type RunnerOptions } from './answering/runner.ts'
import type { Workflows } from './answering/workflows.ts'
import { Chats } from './conversations/chats.ts'
import { startRetention } from './conversations/retention.ts'
import { Uploads } from './conversations/uploads.ts'

export interface ChatServiceOptions extends Omit<RunnerOptions, 'store'> {
  database: DatabaseChoice
  uploadsEnabled: boolean
  retentionDays?: number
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
  const { workflows, limits, budget, devMode, showReasoning, retentionDays } = options
  const store = await openStore(options.database)
  const runnerOptions = { store, workflows, limits, budget, devMode, showReasoning }
  const runner = new Runner(runnerOptions)
  await runner.keeper.start().catch(async (error: unknown) => {
    await store.close()
    throw error
  })
  const answers = new Answers(runner, runnerOptions)
  const retention = startRetention(store, { ...limits, retentionDays })
  let closing: Promise<void> | undefined

  async function close(): Promise<void> {
    const swept = retention.stop()
    await answers.close()
    await runner.close().catch((err: unknown) => {
      logger().error({ err }, 'Could not hand runs over. They continue when the lease ends.')
    })
    await swept
    await store.close()
  }

  return {
    answers,
    chats: new Chats(store, runner, answers, limits),
    uploads: new Uploads(store, options.uploadsEnabled),
    workflows,
    async checkHealth() {
      if (closing) throw shuttingDown()
      if (store.damage) throw store.damage
      // A write, so that a full disk shows.
      await runner.keeper.lease.renew()
      await checkIndex()
    },
    close: () => (closing ??= close()),
  }
}
