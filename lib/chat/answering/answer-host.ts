import { isFlowhostError } from '../../core/error.ts'
import { type Json, isRecord } from '../../core/json.ts'
import { logger } from '../../core/log.ts'
import type { HeldRun } from '../../runs/held-run.ts'
import type { OnceRecord, Question, RunHost, Snapshot } from '../../workflow/host.ts'
import type { AnswerWriter } from '../stream/answer-writer.ts'
import { writeEvent } from '../stream/write-event.ts'

/** Where a run continues from, and how many frames of its answer that accounts for. */
export type Checkpoint = { snapshot: Snapshot; frames: number } | { unrecoverable: string }

export interface Pause {
  snapshot: Snapshot
  questions: Question[]
}

export interface HostHooks {
  devMode: boolean
  /** The run's report as JSON, or null when the last one is recent enough. */
  report(): string | null
  onError(error: unknown): void
}

/** Connects the engine to one answer: its events become frames, and its checkpoints writes. */
export class AnswerHost implements RunHost {
  /** Resolves if the run comes to wait for a person. */
  readonly paused: Promise<Pause>
  readonly #held: HeldRun
  readonly #writer: AnswerWriter
  readonly #hooks: HostHooks
  #onPause: ((pause: Pause) => void) | undefined
  #open = true
  #markedUnrecoverable = false

  constructor(held: HeldRun, writer: AnswerWriter, hooks: HostHooks) {
    this.paused = new Promise((resolve) => (this.#onPause = resolve))
    this.#held = held
    this.#writer = writer
    this.#hooks = hooks
  }

  /** Whatever the workflow sends from now on is ignored. */
  close(): void {
    this.#open = false
  }

  onEvent(event: { readonly data: unknown }, attempt: number): void {
    if (!this.#open) return
    const hadText = this.#writer.hasText
    try {
      if (writeEvent(this.#writer, event, attempt)) {
        this.#held.flush(this.#writer.hasText && !hadText ? 'now' : 'soon')
      } else if (this.#hooks.devMode) warnIfLikeAPart(event.data)
    } catch (error) {
      this.#hooks.onError(error)
    }
  }

  onRetry(attempt: number): void {
    if (!this.#open) return
    this.#writer.discard(attempt)
    this.#held.flush('now')
  }

  checkpoint(take: () => Snapshot): void | Promise<void> {
    let checkpoint: Checkpoint & Json
    try {
      checkpoint = { snapshot: take(), frames: this.#writer.frames().length }
      this.#markedUnrecoverable = false
    } catch (error) {
      if (!isFlowhostError(error, 'not_storable')) throw error
      // Without this mark, a recovery would repeat the work since an older checkpoint.
      if (this.#markedUnrecoverable) return
      checkpoint = { unrecoverable: error.message }
      this.#markedUnrecoverable = true
    }
    return this.#held.checkpoint(checkpoint, this.#hooks.report())
  }

  remember(key: string, record: OnceRecord): Promise<void> {
    return this.#held.remember(key, record)
  }

  recall(key: string): OnceRecord | undefined {
    return this.#held.recall(key)
  }

  pause(snapshot: Snapshot, questions: Question[]): void {
    this.#onPause?.({ snapshot, questions })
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
