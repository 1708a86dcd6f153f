import { createHash } from 'node:crypto'
import { FlowhostError } from '../core/error.ts'
import type { Json } from '../core/json.ts'
import type { OnceRecord } from '../workflow/host.ts'
import { CheckpointPacker, unpackCheckpoint } from './checkpoint-packer.ts'
import type { Journal, Writer } from './journal.ts'
import { LiveLog, type LogState } from './live-log.ts'
import type { RunWrite, Settlement } from './run-write.ts'
import type { LogPage } from '../db/log-table.ts'
import type { RunRecord } from '../db/run-table.ts'

/** A run as the store has it. */
export interface StoredRun {
  record: RunRecord
  values: ReadonlyMap<string, string>
  log?: LogPage
}

/** What produces a held run's answer. */
export interface RunSource {
  /** The answer so far: the same array while it grows, and a new one after a rewrite. */
  frames(): readonly string[]
  /** The run can no longer be written by this process, so work on it must stop. */
  onLost(reason: FlowhostError): void
}

interface Waiter {
  resolve(): void
  reject(error: unknown): void
}

type Pending = Pick<RunWrite, 'values' | 'checkpoint' | 'settlement'> & { waiters: Waiter[] }

const nothingPending = (): Pending => ({ values: new Map(), waiters: [] })

/** The right to write one run. Every write is fenced by the epoch under which it was taken. */
export class HeldRun implements Writer {
  readonly record: RunRecord
  readonly log = new LiveLog()
  readonly #journal: Journal
  readonly #onRelease: () => void
  readonly #values: Map<string, string>
  readonly #packer: CheckpointPacker
  #source: RunSource | undefined
  /** The log as it will be once the write in flight has committed. */
  #taken: LogState
  #pending = nothingPending()
  #inFlight: Waiter[] = []
  #settling = false
  #lost: FlowhostError | undefined

  constructor({ record, values, log }: StoredRun, journal: Journal, onRelease: () => void) {
    this.record = record
    this.#journal = journal
    this.#onRelease = onRelease
    this.#values = new Map(values)
    this.#packer = new CheckpointPacker(values)
    const frames = log?.frames ?? []
    this.#taken = { firstSeq: log?.firstSeq ?? 1, frames, count: frames.length }
  }

  /** Whether its last write has been asked for. */
  get settling(): boolean {
    return this.#settling
  }

  /** The frames that earlier holders committed. Read them before `attach`. */
  get storedFrames(): readonly string[] {
    return this.#taken.frames
  }

  storedCheckpoint(): Json | undefined {
    const { checkpoint } = this.record
    return checkpoint === null ? undefined : unpackCheckpoint(checkpoint, this.#values)
  }

  attach(source: RunSource): void {
    this.#source = source
    if (this.#lost) source.onLost(this.#lost)
    else this.#journal.now(this)
  }

  /** Tells the journal that the source has new frames. */
  flush(when: 'now' | 'soon'): void {
    this.#journal[when](this)
  }

  checkpoint(checkpoint: Json, report: string | null): Promise<void> {
    this.#stageCheckpoint(checkpoint, report)
    return this.#commit()
  }

  remember(key: string, record: OnceRecord): Promise<void> {
    const text = JSON.stringify(record)
    this.#values.set(onceName(key), text)
    if (!this.#settling) this.#pending.values.set(onceName(key), text)
    return this.#commit()
  }

  recall(key: string): OnceRecord | undefined {
    const text = this.#values.get(onceName(key))
    return text === undefined ? undefined : JSON.parse(text)
  }

  /** Ends the answer and gives the run up. A waiting run leaves a checkpoint to continue from. */
  settle(settlement: Settlement, checkpoint?: Json): Promise<void> {
    if (checkpoint !== undefined) this.#stageCheckpoint(checkpoint, settlement.report)
    this.#pending.settlement = settlement
    const committed = this.#commit()
    this.#settling = true
    return committed
  }

  takeWrite(): RunWrite | undefined {
    if (this.#lost || !this.#source || this.#taken.ending) return undefined
    const { waiters, ...pending } = this.#pending
    this.#pending = nothingPending()
    this.#inFlight = waiters

    const frames = this.#source.frames()
    const replacesLog = !continues(frames, this.#taken)
    const stored = replacesLog ? 0 : this.#taken.count
    // A rewritten log skips a number, so that its readers can tell.
    const firstSeq = this.#taken.firstSeq + (replacesLog ? this.#taken.count + 1 : 0)
    const ending = pending.settlement?.ending
    this.#taken = { firstSeq, frames, count: frames.length, ending }

    const page = { firstSeq: firstSeq + stored, frames: frames.slice(stored), ending }
    const hasNews = page.frames.length > 0 || ending !== undefined
    return { run: this.record, page: hasNews ? page : undefined, replacesLog, ...pending }
  }

  committed({ settlement }: RunWrite): void {
    if (this.#lost) return
    if (settlement) this.#onRelease()
    this.log.publish(this.#taken)
    for (const waiter of this.#inFlight.splice(0)) waiter.resolve()
  }

  lose(error?: unknown): void {
    if (this.#lost) return
    const lost = new FlowhostError('run_lost', 'This server no longer holds the run.', {
      cause: error,
    })
    this.#lost = lost
    this.#onRelease()
    this.log.abandon(error)
    this.#source?.onLost(lost)
    for (const waiter of [...this.#inFlight, ...this.#pending.waiters]) waiter.reject(lost)
  }

  #stageCheckpoint(checkpoint: Json, report: string | null): void {
    const { text, changes } = this.#packer.pack(checkpoint)
    for (const [name, value] of changes) this.#pending.values.set(name, value)
    this.#pending.checkpoint = { text, report }
  }

  #commit(): Promise<void> {
    if (this.#lost) return Promise.reject(this.#lost)
    if (this.#settling) return Promise.reject(new FlowhostError('run_lost', 'The run has ended.'))
    this.#journal.now(this)
    return new Promise((resolve, reject) => this.#pending.waiters.push({ resolve, reject }))
  }
}

/** Keys are users' text, and PostgreSQL cannot index a long one. */
function onceName(key: string): string {
  return `once:${createHash('sha256').update(JSON.stringify(key)).digest('base64url')}`
}

function continues(frames: readonly string[], log: LogState): boolean {
  return (
    frames === log.frames ||
    log.frames.slice(0, log.count).every((frame, index) => frame === frames[index])
  )
}
