import { logger } from '../core/log.ts'
import type { ChatStore } from '../db/chat-store.ts'
import { type Holding, holdingsTopic } from '../db/lease-table.ts'
import { HeldRun, type StoredRun } from './held-run.ts'
import { Journal } from './journal.ts'
import { Lease } from './lease.ts'
import { type LogPosition, LogReader } from './log-reader.ts'
import { nextToRecover } from './suspects.ts'

/** How long the log of an ended answer stays, for readers on other instances. */
const logGraceMs = 30_000

export interface KeeperOptions {
  leaseMs: number
  /** Continues a run that was taken over from a server that is gone. */
  recover(run: HeldRun): void
}

/** Keeps the runs of this server, and sweeps up those that no server has. */
export class RunKeeper {
  readonly lease: Lease
  readonly #store: ChatStore
  readonly #options: KeeperOptions
  readonly #journal: Journal
  readonly #held = new Map<string, HeldRun>()
  /** Runs in our name that the last sweep did not find held, each with its epoch. */
  #strays = new Map<string, number>()
  #sweeping: Promise<void> | undefined
  #timer: NodeJS.Timeout | undefined
  #healthy = true
  #recovering = true
  #closed = false

  constructor(store: ChatStore, options: KeeperOptions) {
    this.#store = store
    this.#options = options
    this.lease = new Lease(store, options.leaseMs)
    this.#journal = new Journal(store, () => this.#held.size)
  }

  /** Resolves once the runs of dead servers have been taken over. */
  async start(): Promise<void> {
    await this.#sweep()
    const sweep = (): void => this.#sweepNow()
    this.#timer = setInterval(sweep, Math.min(1000, this.#options.leaseMs / 4)).unref()
    this.#store.news.on(holdingsTopic, sweep)
  }

  /** Starts writing a run that the store has in this server's name. */
  hold(stored: StoredRun): HeldRun {
    const { id } = stored.record
    this.#held.get(id)?.lose()
    const run: HeldRun = new HeldRun(stored, this.#journal, () => {
      if (this.#held.get(id) === run) this.#held.delete(id)
      // Other suspects may have been waiting for this one to end.
      if (run.suspicion > 0 && this.#recovering) this.#sweepNow()
    })
    this.#held.set(id, run)
    return run
  }

  /** Takes a running run from whoever has it. Gives nothing if it has changed meanwhile. */
  async takeOver(
    run: { id: string; epoch: number },
    options: { wait: boolean },
  ): Promise<HeldRun | undefined> {
    const stored = await this.#store.transaction(async ({ runs, log, leases }) => {
      const record = await runs.takeOver(run, this.lease.instance.id, options)
      if (!record) return undefined
      await leases.announceChange()
      return { record, values: await runs.values(run.id), log: await log.read(record.answerId, 0) }
    })
    return stored && this.hold(stored)
  }

  read(position: LogPosition): LogReader {
    return new LogReader(this.#store, position, {
      findLive: () => {
        const run = this.#held.get(position.runId)
        return run?.record.answerId === position.answerId ? run.log : undefined
      },
      hasClosed: () => this.#closed,
    })
  }

  /** Takes no more runs from other servers. */
  stopRecovering(): void {
    this.#recovering = false
  }

  /** Stops work on every run, and leaves them for the next server. */
  async handOver(): Promise<void> {
    this.stopRecovering()
    clearInterval(this.#timer)
    this.#store.news.removeAllListeners(holdingsTopic)
    await this.#sweeping
    this.#closed = true
    for (const run of this.#held.values()) run.lose()
    await this.lease.end()
  }

  #sweepNow(): void {
    this.#sweeping ??= this.#sweepAndReport()
  }

  async #sweepAndReport(): Promise<void> {
    try {
      await this.#sweep()
      if (!this.#healthy) logger().info('The chat database is back')
      this.#healthy = true
    } catch (err) {
      if (this.#healthy) logger().error({ err }, 'The chat database failed')
      this.#healthy = false
    } finally {
      this.#sweeping = undefined
    }
  }

  async #sweep(): Promise<void> {
    await this.lease.renew()
    const heldBefore = [...this.#held.values()]
    const holdings = await this.#store.use(async ({ leases, log }) => {
      await log.deleteEndedBefore(Date.now() - logGraceMs)
      return leases.holdings()
    })

    // A run that was cancelled elsewhere, or deleted, may have no write coming that would tell.
    const epochs = new Map(holdings.map(({ id, epoch }) => [id, epoch]))
    for (const run of heldBefore) {
      if (!run.settling && epochs.get(run.record.id) !== run.record.epoch) run.lose()
    }

    const running = [...this.#held.values()].map(({ suspicion }) => suspicion)
    for (const holding of nextToRecover(this.#abandoned(holdings), running)) {
      if (!this.#recovering) return
      const run = await this.takeOver(holding, { wait: false })
      if (run) this.#options.recover(run)
    }
  }

  /**
   * Our own runs count when a failed write made us drop them. They must be seen so twice, since
   * a new run is in the store a moment before it is held.
   */
  #abandoned(holdings: Holding[]): Holding[] {
    const ours = ({ holder }: Holding): boolean => holder === this.lease.instance.id
    const strays = holdings.filter((holding) => ours(holding) && !this.#held.has(holding.id))
    const confirmed = strays.filter(({ id, epoch }) => this.#strays.get(id) === epoch)
    this.#strays = new Map(strays.map(({ id, epoch }) => [id, epoch]))
    return [
      ...confirmed,
      ...holdings.filter((holding) => !ours(holding) && this.lease.isAbandoned(holding)),
    ]
  }
}
