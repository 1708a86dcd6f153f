import { isFlowhostError } from '../../core/error.ts'
import { logger } from '../../core/log.ts'
import type { AnswerEnding, LogPage } from '../../db/log-table.ts'
import type { Shortcut } from '../../runs/log-reader.ts'

export interface PageSource {
  /** Gives nothing when the answer cannot be continued from where the reader is. */
  next(shortcut?: Shortcut): Promise<LogPage | undefined>
  close(): void
}

/** Frames of the AI SDK's UI message stream, each one line of JSON. */
export interface FeedPage {
  /** The number of the first of `frames`. A reader that reconnects names the last that it has. */
  firstSeq: number
  frames: readonly string[]
  /** Frames that follow `frames` and are not part of the log. */
  trailer: readonly string[]
  done: boolean
}

export interface AnswerAddress {
  chatId: string
  runId: string
  answerId: string
}

const rewind = [
  JSON.stringify({ type: 'data-rewind', data: {}, transient: true }),
  // A client that knows nothing of rewinds must not take what it has for the whole answer.
  JSON.stringify({ type: 'abort' }),
]

/** One reader's view of an answer: its log, and then the end of the envelope. */
export class AnswerFeed {
  readonly address: AnswerAddress
  /** How the answer ended. Unset on a feed that is done means that it was rewound. */
  ending: AnswerEnding | undefined
  /** Whether the reader closed it. */
  left = false
  readonly #source: PageSource
  readonly #suggestions: () => Promise<string[]> | undefined

  constructor(
    address: AnswerAddress,
    source: PageSource,
    suggestions: () => Promise<string[]> | undefined = () => undefined,
  ) {
    this.address = address
    this.#source = source
    this.#suggestions = suggestions
  }

  /** Waits for more. Never rejects: a failure is an `error` frame. */
  async next(shortcut?: Shortcut): Promise<FeedPage> {
    if (this.ending) {
      const data = (await this.#suggestions()) ?? []
      const frames = data.length > 0 ? [{ type: 'data-suggested_questions', data }] : []
      return this.#last([...frames, lastFrame(this.ending)].map((frame) => JSON.stringify(frame)))
    }
    const page = await this.#source.next(shortcut).catch((err: unknown) => this.#failed(err))
    if (!page) return this.#last(rewind)

    const { firstSeq, frames, ending } = page
    this.ending = ending
    if (!ending || this.#suggestions()) return { firstSeq, frames, trailer: [], done: false }
    return { ...this.#last([JSON.stringify(lastFrame(ending))]), firstSeq, frames }
  }

  close(): void {
    this.left = true
    this.#source.close()
  }

  #last(trailer: readonly string[]): FeedPage {
    this.#source.close()
    return { firstSeq: 0, frames: [], trailer, done: true }
  }

  #failed(err: unknown): LogPage {
    logger().error({ runId: this.address.runId, err }, 'Could not follow a run')
    const cause = isFlowhostError(err) ? err.message : 'The answer could not be stored.'
    const error = `${cause} The answer goes on once storage works again.`
    return { firstSeq: 0, frames: [], ending: { status: 'failed', error } }
  }
}

/** Early `ai` 5 clients refuse keys that they do not know, `finishReason` among them. */
function lastFrame({ status, error, questions, waits }: AnswerEnding): object {
  if (status === 'failed') return { type: 'error', errorText: error }
  if (status === 'cancelled') return { type: 'abort' }
  return { type: 'finish', messageMetadata: { status, questions, waits } }
}
