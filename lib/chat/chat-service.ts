import { logger } from '../core/log.ts'
import { type DatabaseChoice, openStore } from '../db/chat-store.ts'
import { checkIndex } from '../rag/indexing/app-index.ts'
import { Answers, shuttingDown } from './answering/answers.ts'
import { Rewinds } from './answering/rewinds.ts'
import { Runner, type RunnerOptions } from './answering/runner.ts'
import type { Workflows } from './answering/workflows.ts'
import { ArtifactEdits } from './conversations/artifact-edits.ts'
import { Chats } from './conversations/chats.ts'
import { startRetention } from './conversations/retention.ts'
import { Uploads } from './uploads/uploads.ts'
import { Feedback } from './people/feedback.ts'
import { indexNotShared, IndexSharing } from './index-sharing.ts'
import { Oversight } from './people/oversight.ts'
import { Sessions } from './people/sessions.ts'
import { Shares } from './people/shares.ts'
import { startWaiting, type Waiting, type WaitingOptions } from './waiting/index.ts'

export interface ChatServiceOptions
  extends Omit<RunnerOptions, 'store' | 'uploads'>, WaitingOptions {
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
  waiting: Waiting
  rewinds: Rewinds
  /** Throws the cause when a message sent now would not be answered, and gives lesser faults. */
  checkHealth(): Promise<{ code: string; message: string }[]>
  close(): Promise<void>
}

/** Resolves once the store is open and the runs of dead servers have been taken over. */
export async function openChatService(options: ChatServiceOptions): Promise<ChatService> {
  const { workflows, access, limits, retentionDays } = options
  const store = await openStore(options.database)
  const uploads = new Uploads(store, options.uploadsEnabled)
  const runnerOptions = { ...options, store, uploads }
  const runner = new Runner(runnerOptions)
  const answers = new Answers(runner, runnerOptions)
  const waiting = await runner.keeper
    .start()
    .then(() => startWaiting(runner, answers, runnerOptions))
    .catch(async (error: unknown) => {
      await runner.keeper.handOver().catch(() => {})
      await store.close()
      throw error
    })
  const retention = startRetention(store, { ...limits, retentionDays })
  const sharing = new IndexSharing(store, runner.holder, limits.leaseMs / 4)
  uploads.isIndexUnshared = () => sharing.isBroken
  let closing: Promise<void> | undefined

  async function close(): Promise<void> {
    const swept = Promise.all([retention.stop(), sharing.close(), waiting.close()])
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
    feedback: new Feedback(store, access, options.budget),
    shares: new Shares(store, access),
    waiting,
    rewinds: new Rewinds(runner, answers, runnerOptions),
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
