import { createHash } from 'node:crypto'
import { FlowhostError } from '../core/error.ts'
import type { Json } from '../core/json.ts'
import type { LogPage } from '../db/log-table.ts'
import type { RewindRecord } from '../db/rewind-table.ts'
import type { RunRecord } from '../db/run-record.ts'
import { deliveriesIn } from '../db/wait-table.ts'
import type { TraceEntry } from '../protocol/api.ts'
import type { OnceRecord } from '../workflow/host.ts'
import { CheckpointPacker, unpackCheckpoint } from './checkpoint-packer.ts'
import { FrameBuffer } from './frame-buffer.ts'
import type { Journal, Writer } from './journal.ts'
import { LiveLog, type LogState } from './live-log.ts'
import type { RunWrite, Settlement } from './run-write.ts'

/** A run as the store has it. */
export interface StoredRun {
  record: RunRecord
  values: ReadonlyMap<string, string>
  log?: LogPage
}

interface Waiter {
  resolve(): void
  reject(error: unknown): void
}

type Pending = Pick<RunWrite, 'values' | 'checkpoint' | 'rewinds' | 'settlement' | 'spans'> & {
  waiters: Waiter[]
}

const nothingPending = (): Pending => ({ values: new Map(), waiters: [] })

/** The right to write one run. Every write is fenced by the epoch under which it was taken. */
export class HeldRun implements Writer {
  readonly record: RunRecord
  readonly log = new LiveLog()
  /** The answer. It starts as the frames that earlier holders committed, and changes go out soon. */
  readonly answer: FrameBuffer
  /** Resolves if this process can no longer write the run, so that work on it must stop. */
  readonly lost: Promise<FlowhostError>
  /** How often it had been recovered without progress when it was taken. A checkpoint clears it. */
  suspicion: number
  readonly #journal: Journal
  readonly #onRelease: () => void
  readonly #values: Map<string, string>
  readonly #packer: CheckpointPacker
  #onLost: ((reason: FlowhostError) => void) | undefined
  /** The log as it will be once the write in flight has committed. */
  #taken: LogState
  /** What the next write holds besides frames. Most hold nothing else. */
  #staged: Pending | undefined
  #inFlight: Waiter[] = []
  #spanPages = 0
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
    this.answer = new FrameBuffer(frames, () => journal.soon(this))
    this.lost = new Promise((resolve) => (this.#onLost = resolve))
    this.suspicion = Math.max(0, record.recoveries - 1)
  }

  get #pending(): Pending {
    return (this.#staged ??= nothingPending())
  }

  /** Whether its last write has been asked for. */
  get settling(): boolean {
    return this.#settling
  }

  storedCheckpoint(): Json | undefined {
    const { checkpoint } = this.record
    return checkpoint === null ? undefined : unpackCheckpoint(checkpoint, this.#values)
  }

  /** The outside events that had come when the run was taken, by token. */
  storedDeliveries(): Record<string, Json> {
    return deliveriesIn(this.#values)
  }

  /** Commits the answer so far in this turn of the event loop. */
  flush(): void {
    this.#journal.now(this)
  }

  checkpoint(checkpoint: Json, report: string): Promise<void> {
    this.#stageCheckpoint(checkpoint, report)
    this.suspicion = 0
    return this.#commit()
  }

  /** Adds to the run's trace with the next write. */
  addSpan(span: TraceEntry): void {
    const { id: runId, epoch } = this.record
    this.#pending.spans ??= { runId, epoch, position: this.#spanPages++, spans: [] }
    this.#pending.spans.spans.push(span)
    this.#journal.soon(this)
  }

  /** Keeps a past checkpoint with the next write. */
  addRewind(rewind: RewindRecord): void {
    ;(this.#pending.rewinds ??= []).push(rewind)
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
  settle(settlement: Settlement, pause?: { checkpoint: Json; report: string }): Promise<void> {
    if (pause) this.#stageCheckpoint(pause.checkpoint, pause.report)
    this.#pending.settlement = settlement
    const committed = this.#commit()
    this.#settling = true
    return committed
  }

  takeWrite(): RunWrite | undefined {
    if (this.#lost || this.#taken.ending) return undefined
    const { waiters, ...pending } = this.#pending
    this.#staged = undefined
    this.#inFlight = waiters

    const frames = this.answer.frames()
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
    this.#onLost?.(lost)
    for (const waiter of [...this.#inFlight, ...this.#pending.waiters]) waiter.reject(lost)
  }

  #stageCheckpoint(checkpoint: Json, report: string): void {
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
