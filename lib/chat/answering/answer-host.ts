import { agentStreamEvent } from '../../agent/events.ts'
import { isFlowhostError } from '../../core/error.ts'
import { isRecord, type Json } from '../../core/json.ts'
import { logger } from '../../core/log.ts'
import type { ModelNews } from '../../llm/types.ts'
import type { TranscriptEntry } from '../../protocol/record.ts'
import type { HeldRun } from '../../runs/held-run.ts'
import { currentAttempt } from '../../workflow/context.ts'
import type {
  OnceRecord,
  Question,
  RunHost,
  Snapshot,
  Wait,
  WaitKeeper,
} from '../../workflow/host.ts'
import type { TraceSpan } from '../../workflow/trace.ts'
import { textDeltaEvent } from '../authoring/events.ts'
import type { AnswerWriter } from '../stream/answer-writer.ts'
import { NewsWriter } from '../stream/news-writer.ts'
import { writeEvent } from '../stream/write-event.ts'
import type { Transcriber } from './transcriber.ts'

/** Where a run continues from, and how much of its answer that accounts for. */
export type Checkpoint = Resumption | { unrecoverable: string }

export type Resumption = {
  snapshot: Snapshot
  /** How many of the answer's frames count. */
  frames: number
  /** Frames that follow those, and that had not been sent yet. */
  heldBack?: string[]
  transcript?: TranscriptEntry[]
}

export interface Pause {
  snapshot: Snapshot
  questions: Question[]
  waits: Wait[]
}

/** A past checkpoint, with what its run and its answer were at the time. */
export interface RewindContent {
  checkpoint: Resumption
  frames: readonly string[]
  parentId: string
  request: string | null
}

/** Later checkpoints of an answer are not kept for running a step again. */
const maxRewindBytes = 20 * 2 ** 20

export interface HostParts {
  held: HeldRun
  writer: AnswerWriter
  transcriber: Transcriber
  devMode: boolean
  showReasoning: boolean
  rewindable: boolean
  waits: WaitKeeper
  /** The run's report as JSON. */
  report(): string
  onSpan(span: TraceSpan): void
  onCheckpoint(checkpoint: Checkpoint): void
  onError(error: unknown): void
}

/** Connects the engine to one answer: its events become frames, and its checkpoints writes. */
export class AnswerHost implements RunHost {
  /** Resolves if the run comes to wait. */
  readonly paused: Promise<Pause>
  readonly waits: WaitKeeper
  readonly #parts: HostParts
  readonly #news: NewsWriter
  #onPause: ((pause: Pause) => void) | undefined
  #open = true
  #markedUnrecoverable = false
  #rewindBytes = 0

  constructor(parts: HostParts) {
    this.paused = new Promise((resolve) => (this.#onPause = resolve))
    this.#parts = parts
    this.waits = parts.waits
    this.#news = new NewsWriter(parts.writer, parts.showReasoning)
  }

  /** Whatever the workflow sends from now on is ignored. */
  close(): void {
    this.#open = false
  }

  onEvent(event: { readonly data: unknown }, attempt: number): void {
    if (!this.#open) return
    const { held, writer, transcriber, devMode, onError } = this.#parts
    const hadText = writer.hasText
    try {
      if (agentStreamEvent.include(event) || textDeltaEvent.include(event))
        this.#news.endAll(attempt)
      else transcriber.note(event, attempt)
      if (!writeEvent(writer, event, attempt) && devMode) warnIfLikeAPart(event.data)
      if (writer.hasText && !hadText) held.flush()
    } catch (error) {
      onError(error)
    }
  }

  /** For the run's scope. A model is called in a step of this run, or of one that a step started. */
  readonly onModelNews = (news: ModelNews): void => {
    if (!this.#open) return
    const attempt = currentAttempt()
    try {
      this.#news.write(news, attempt?.run.options.host === this ? attempt.id : 0)
    } catch (error) {
      this.#parts.onError(error)
    }
  }

  onRetry(attempt: number): void {
    if (!this.#open) return
    const { held, writer, transcriber } = this.#parts
    writer.discard(attempt)
    transcriber.discard(attempt)
    this.#news.discard(attempt)
    held.flush()
  }

  checkpoint(take: () => Snapshot, number = 0): void | Promise<void> {
    const { held, writer, transcriber, report, onCheckpoint } = this.#parts
    let checkpoint: Checkpoint & Json
    try {
      const frames = held.answer.frames().length
      checkpoint = {
        snapshot: take(),
        frames,
        heldBack: writer.heldBack,
        transcript: transcriber.entries,
      }
      this.#markedUnrecoverable = false
      if (this.#parts.rewindable) this.#keepForRewind(number, checkpoint)
    } catch (error) {
      if (!isFlowhostError(error, 'not_storable')) throw error
      // Without this mark, a recovery would repeat the work since an older checkpoint.
      if (this.#markedUnrecoverable) return
      checkpoint = { unrecoverable: error.message }
      this.#markedUnrecoverable = true
    }
    if (this.#open) onCheckpoint(checkpoint)
    return held.checkpoint(checkpoint, report())
  }

  onSpan(span: TraceSpan): void {
    this.#parts.onSpan(span)
  }

  remember(key: string, record: OnceRecord): Promise<void> {
    return this.#parts.held.remember(key, record)
  }

  recall(key: string): OnceRecord | undefined {
    return this.#parts.held.recall(key)
  }

  pause(snapshot: Snapshot, questions: Question[], waits: Wait[] = []): void {
    this.#onPause?.({ snapshot, questions, waits })
  }

  #keepForRewind(number: number, checkpoint: Resumption): void {
    if (this.#rewindBytes > maxRewindBytes) return
    const { held } = this.#parts
    const { parentId, request } = held.record
    const rewind: RewindContent = { checkpoint, frames: held.answer.frames(), parentId, request }
    const content = JSON.stringify(rewind)
    this.#rewindBytes += content.length
    held.addRewind({ number, content })
  }
}

const warnedTypes = new Set<string>()

function warnIfLikeAPart(data: unknown): void {
  if (!isRecord(data) || typeof data.type !== 'string' || warnedTypes.has(data.type)) return
  if (data.type.startsWith('data-') || !('data' in data || data.type.startsWith('text-'))) return
  warnedTypes.add(data.type)
  logger().warn(
    `Dropped an event of type ${JSON.stringify(data.type)}. Only text-start, text-delta, ` +
      'text-end and types that start with "data-" reach the chat.',
  )
}
