import { randomUUID } from 'node:crypto'
import { isFlowhostError } from '../../core/error.ts'
import { logger } from '../../core/log.ts'
import { Ticker } from '../../core/ticker.ts'
import type { Tables } from '../../db/chat-store.ts'
import { wakeTopic } from '../../db/wait-table.ts'
import type { Reply } from '../../protocol/record.ts'
import { firstSeqOfLate } from '../../runs/log-reader.ts'
import type { Accepted } from '../answering/turn.ts'
import type { Answers } from '../answering/answers.ts'
import type { Runner, RunnerOptions } from '../answering/runner.ts'
import {
  isStranding,
  type LoadedRun,
  loadSavedRun,
  snapshotOf,
  withWorkflow,
} from '../answering/saved-run.ts'
import { recordReplies } from '../conversations/question-record.ts'
import type { Hold } from '../memory-budget.ts'
import { markStranded } from './deploy-check.ts'

/** How long an instance has to claim a run that it found due, before any other may try. */
const reservationMs = 3000
/** A stranded run is tried again, since the next deploy, or another instance, may continue it. */
const strandedRetryMs = 60_000
const wakesAtOnce = 64

/** Continues waiting runs when their time or their event has come. */
export class Waker {
  readonly #runner: Runner
  readonly #answers: Answers
  readonly #options: RunnerOptions
  readonly #ticker = new Ticker('wake waiting runs', () => this.#look())
  readonly #waking = new Set<string>()

  constructor(runner: Runner, answers: Answers, options: RunnerOptions) {
    this.#runner = runner
    this.#answers = answers
    this.#options = options
    options.store.news.on(wakeTopic, this.#ticker.poke)
  }

  close(): Promise<void> {
    return this.#ticker.stop()
  }

  async #look(): Promise<number | undefined> {
    const { store } = this.#options
    const { holder } = this.#runner
    const now = Date.now()
    const nextAt = await store.use(({ waits }) => waits.nextTime(holder))
    if (nextAt === undefined || nextAt > now) return nextAt

    for (const run of await store.use(({ waits }) => waits.takeNotified(holder, now))) {
      this.#runner.deliver(run, await store.use(({ waits }) => waits.deliveries(run.id)))
    }
    const room = Math.min(wakesAtOnce - this.#waking.size, this.#answers.room)
    if (room <= 0) return undefined
    const due = await store.use(({ waits }) => waits.reserveDue(now, now + reservationMs, room))
    for (const id of due) if (!this.#waking.has(id)) void this.#tryToWake(id)
    // With none, another instance has locked them, and looking again at once would spin.
    return due.length > 0 ? now : now + 50
  }

  async #tryToWake(runId: string): Promise<void> {
    const hold = this.#options.budget.hold()
    this.#waking.add(runId)
    try {
      await this.#answers.accepting(() => this.#wake(runId, hold))
    } catch (err) {
      const isBusy = isFlowhostError(err, 'server_busy') || isFlowhostError(err, 'shutting_down')
      if (!isBusy) logger().warn({ runId, err }, 'Could not wake a run. It will be tried again.')
    } finally {
      hold.release()
      if (this.#waking.size >= wakesAtOnce) this.#ticker.poke()
      this.#waking.delete(runId)
    }
  }

  async #wake(runId: string, hold: Hold): Promise<void> {
    const { store } = this.#options
    const saved = await store.transaction((tables) => loadSavedRun(tables, runId, hold))
    if (saved?.run.status !== 'waiting') return
    const claim = (): Promise<Accepted | undefined> =>
      store.transaction((tables) => claimInBackground(tables, saved, this.#runner.holder))
    try {
      await withWorkflow(this.#options, saved, async (built) => {
        built.workflow.checkSnapshot(snapshotOf(saved)!)
        const accepted = await claim()
        if (accepted) this.#runner.start(accepted, hold, built)
      })
    } catch (error) {
      if (isStranding(error)) {
        await markStranded(store, saved.run, error.message)
        return store.use(({ waits }) => waits.wakeAt(runId, Date.now() + strandedRetryMs))
      }
      // The factory gets a second try as part of the run, where its failure shows in the chat.
      const accepted = await claim()
      if (accepted) this.#runner.start(accepted, hold)
    }
  }
}

/**
 * Claims a waiting run for this server, to go on beside its chat. Gives nothing if it has changed
 * since it was loaded. Call it inside a transaction.
 */
export async function claimInBackground(
  tables: Tables,
  { run: waiting, conversation, uploadIds }: LoadedRun,
  holder: string,
  replies: Record<string, Reply> = {},
): Promise<Accepted | undefined> {
  await tables.chats.touch(waiting.chatId)
  const data = Object.entries(replies).map(([id, reply]) => [id, reply.data])
  const run = await tables.runs.continue(waiting, {
    ...waiting,
    holder,
    answerId: randomUUID(),
    replies: JSON.stringify(Object.fromEntries(data)),
    background: 1,
  })
  if (!run) return undefined
  if (data.length > 0) await recordReplies(tables, waiting, replies)
  return {
    kind: 'new',
    run,
    values: await tables.runs.values(run.id),
    conversation,
    uploadIds,
    memories: new Map(),
    // More may have been said since, so a model's own call ids may have been used.
    hasOtherBranches: true,
    firstSeq: firstSeqOfLate(run.answerId),
  }
}
