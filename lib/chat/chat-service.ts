import { logger } from '../core/log.ts'
import { type DatabaseChoice, openStore } from '../db/chat-store.ts'
import { checkIndex } from '../rag/indexing/app-index.ts'
import { Answers, shuttingDown } from './answering/answers.ts'
import { Runner, type RunnerOptions } from './answering/runner.ts'
import type { Workflows } from './answering/workflows.ts'
import { ArtifactEdits } from './conversations/artifact-edits.ts'
import { Chats } from './conversations/chats.ts'
import { startRetention } from './conversations/retention.ts'
import { Uploads } from './conversations/uploads.ts'
import { Feedback } from './people/feedback.ts'
import { indexNotShared, IndexSharing } from './people/index-sharing.ts'
import { Oversight } from './people/oversight.ts'
import { Sessions } from './people/sessions.ts'
import { Shares } from './people/shares.ts'

export interface ChatServiceOptions extends Omit<RunnerOptions, 'store' | 'uploads'> {
  database: DatabaseChoice
  uploadsEnabled: boolean
  retentionDays?: number
}

/** Everything that a server does, with no HTTP in it. */
export interface ChatService {
  answers: Answers
  chats: Chats
  artifactEdits: ArtifactEdits
  uploads: Uploads
  workflows: Workflows
  sessions: Sessions
  feedback: Feedback
  shares: Shares
  oversight: Oversight
  /** Throws the cause when a message sent now would not be answered, and gives lesser faults. */
  checkHealth(): Promise<{ code: string; message: string }[]>
  close(): Promise<void>
}

/** Resolves once the store is open and the runs of dead servers have been taken over. */
export async function openChatService(options: ChatServiceOptions): Promise<ChatService> {
  const { workflows, access, limits, budget, devMode, showReasoning, retentionDays } = options
  const store = await openStore(options.database)
  const uploads = new Uploads(store, options.uploadsEnabled)
  const runnerOptions = {
    store,
    workflows,
    access,
    uploads,
    limits,
    budget,
    devMode,
    showReasoning,
  }
  const runner = new Runner(runnerOptions)
  await runner.keeper.start().catch(async (error: unknown) => {
    await store.close()
    throw error
  })
  const answers = new Answers(runner, runnerOptions)
  const retention = startRetention(store, { ...limits, retentionDays })
  const sharing = new IndexSharing(store, runner.keeper.lease.instance.id, limits.leaseMs / 4)
  uploads.isIndexUnshared = () => sharing.isBroken
  let closing: Promise<void> | undefined

  async function close(): Promise<void> {
    const swept = Promise.all([retention.stop(), sharing.close()])
    await answers.close()
    await runner.close().catch((err: unknown) => {
      logger().error({ err }, 'Could not hand runs over. They continue when the lease ends.')
    })
    await swept
    await store.close()
  }

  return {
    answers,
    chats: new Chats(store, runner, answers),
    artifactEdits: new ArtifactEdits(store, limits),
    uploads,
    sessions: new Sessions(store),
    feedback: new Feedback(store, access),
    shares: new Shares(store, access),
    oversight: new Oversight(store),
    workflows,
    async checkHealth() {
      if (closing) throw shuttingDown()
      if (store.damage) throw store.damage
      // A write, so that a full disk shows.
      await runner.keeper.lease.renew()
      await checkIndex()
      return sharing.isBroken ? [indexNotShared] : []
    },
    close: () => (closing ??= close()),
  }
}
