import { FlowhostError, messageOf } from '../../core/error.ts'
import type { DataPart } from '../../protocol/message.ts'

/** What an answer's log holds. The frames that end a stream are added by whoever reads it. */
export type Frame =
  | { type: 'start'; messageId: string; messageMetadata: { runId: string } }
  | { type: 'text-start' | 'text-end'; id: string }
  | { type: 'text-delta'; id: string; delta: string }
  | (DataPart & { transient?: true })

export function startFrame(messageId: string, runId: string): string {
  return serialize({ type: 'start', messageId, messageMetadata: { runId } })
}

/** Text that came with no part of its own, such as an agent's, gets an id that starts so. */
const loosePrefix = 'text:'

/**
 * Turns what a workflow sends into well-formed frames: every text part is opened and closed, and
 * adjacent deltas merge until the frames are next asked for.
 */
export class AnswerWriter {
  readonly #maxBytes: number
  #frames: string[] = []
  /** For each frame, the handler call that sent it. */
  #attempts: number[] = []
  #open = new Set<string>()
  #looseId: string | undefined
  #merging: { id: string; delta: string; attempt: number } | undefined
  #bytes = 0
  #hasText = false

  constructor(maxBytes: number, frames: readonly string[]) {
    this.#maxBytes = maxBytes
    this.#rewrite(frames.map((json) => ({ json, attempt: 0 })))
  }

  get hasText(): boolean {
    return this.#hasText
  }

  /** The answer so far: the same array while it grows, and a new one after `discard`. */
  frames(): readonly string[] {
    this.#seal()
    return this.#frames
  }

  /** Throws when the frame is not JSON, or would make the answer too large. */
  write(frame: Frame, attempt = 0): void {
    if (frame.type === 'text-delta') this.#writeDelta(frame.id, frame.delta, attempt)
    else if (frame.type === 'text-start') this.#openText(frame.id, attempt)
    else if (frame.type === 'text-end') this.#closeText(frame.id, attempt)
    else this.#push(this.#counted(serialize(frame)), attempt)
  }

  /** For the server's own closing frames, which the limit must not stop. */
  writeLast(part: DataPart): void {
    this.#push(serialize(part), 0)
  }

  writeLooseText(delta: string, attempt = 0): void {
    if (!delta) return
    this.#writeDelta(this.#looseId ?? loosePrefix + this.frames().length, delta, attempt)
  }

  /** Loose text that follows starts a new part. */
  endLooseText(attempt = 0): void {
    if (this.#looseId) this.#closeText(this.#looseId, attempt)
  }

  endAllText(): void {
    for (const id of this.#open) this.#closeText(id, 0)
  }

  /** Takes back all that one handler call sent. */
  discard(attempt: number): void {
    const frames = this.frames().map((json, index) => ({
      json,
      attempt: this.#attempts[index] ?? 0,
    }))
    const kept = frames.filter((frame) => frame.attempt !== attempt)
    if (kept.length < frames.length) this.#rewrite(kept)
  }

  #rewrite(frames: { json: string; attempt: number }[]): void {
    this.#frames = []
    this.#attempts = []
    this.#open = new Set()
    this.#looseId = undefined
    this.#hasText = false
    // These frames were within the limit when they were written.
    this.#bytes = -Infinity
    for (const { json, attempt } of frames) {
      this.write(JSON.parse(json), attempt)
      this.#seal()
    }
    this.#bytes = this.#frames.reduce((bytes, json) => bytes + Buffer.byteLength(json), 0)
  }

  #writeDelta(id: string, delta: string, attempt: number): void {
    if (!delta) return
    this.#counted(delta)
    this.#openText(id, attempt)
    this.#hasText = true
    if (this.#merging?.id === id && this.#merging.attempt === attempt) {
      this.#merging.delta += delta
      return
    }
    this.#seal()
    this.#merging = { id, delta, attempt }
  }

  #openText(id: string, attempt: number): void {
    if (this.#open.has(id)) return
    this.#push(this.#counted(JSON.stringify({ type: 'text-start', id })), attempt)
    this.#open.add(id)
    if (id.startsWith(loosePrefix)) this.#looseId = id
  }

  #closeText(id: string, attempt: number): void {
    if (!this.#open.delete(id)) return
    if (id === this.#looseId) this.#looseId = undefined
    this.#push(JSON.stringify({ type: 'text-end', id }), attempt)
  }

  #seal(): void {
    if (!this.#merging) return
    const { id, delta, attempt } = this.#merging
    this.#merging = undefined
    this.#push(JSON.stringify({ type: 'text-delta', id, delta }), attempt)
  }

  #push(json: string, attempt: number): void {
    this.#seal()
    this.#frames.push(json)
    this.#attempts.push(attempt)
  }

  #counted(text: string): string {
    const bytes = this.#bytes + Buffer.byteLength(text)
    if (bytes > this.#maxBytes) {
      throw new FlowhostError(
        'output_too_large',
        `The answer passed the limit of ${this.#maxBytes} bytes. Send less, or raise limits.outputBytes.`,
      )
    }
    this.#bytes = bytes
    return text
  }
}

function serialize(frame: Frame): string {
  try {
    return JSON.stringify(frame)
  } catch (cause) {
    const reason = messageOf(cause).split('\n')[0]
    throw new FlowhostError('invalid_part', `A ${frame.type} part is not JSON: ${reason}.`, {
      cause,
    })
  }
}
