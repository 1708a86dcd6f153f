import { FlowhostError, messageOf } from '../../core/error.ts'
import type { DataPart } from '../../protocol/message.ts'
import type { FrameBuffer } from '../../runs/frame-buffer.ts'
import { type Update, UpdatePacer } from './update-pacer.ts'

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
 * adjacent deltas merge until the buffer's frames are next taken.
 */
export class AnswerWriter {
  readonly #buffer: FrameBuffer
  readonly #maxBytes: number
  readonly #pacer = new UpdatePacer(({ json, attempt }) => this.#push(json, attempt))
  /** For each frame, the handler call that sent it. */
  #attempts: number[] = []
  #open = new Set<string>()
  #looseId: string | undefined
  /** The text part of the last frame, if that is a delta. */
  #lastDelta: string | undefined
  #bytes = 0
  #hasText = false

  /** The answer starts as `frames`, whatever `buffer` held. */
  constructor(buffer: FrameBuffer, maxBytes: number, frames: readonly string[]) {
    this.#buffer = buffer
    this.#maxBytes = maxBytes
    this.#rewrite(frames.map((json) => ({ json, attempt: 0 })))
  }

  get hasText(): boolean {
    return this.#hasText
  }

  /** The latest versions of parts that are not in the buffer yet. */
  get heldBack(): string[] {
    return this.#pacer.held.map(({ json }) => json)
  }

  /** Throws when the frame is not JSON, or would make the answer too large. */
  write(frame: Frame, attempt = 0): void {
    if (frame.type === 'text-delta') this.#writeDelta(frame.id, frame.delta, attempt)
    else if (frame.type === 'text-start') this.#openText(frame.id, attempt)
    else if (frame.type === 'text-end') this.#closeText(frame.id, attempt)
    else {
      const json = serialize(frame)
      const isUpdate = 'data' in frame && frame.id !== undefined && !frame.transient
      if (isUpdate && !this.#pacer.admits(`${frame.type} ${frame.id}`, { json, attempt })) return
      this.#push(this.#counted(json), attempt)
    }
  }

  /** For the server's own closing frames, which the limit must not stop. */
  writeLast(part: DataPart): void {
    this.#push(serialize(part), 0)
  }

  writeLooseText(delta: string, attempt = 0): void {
    if (delta) this.#writeDelta(this.#looseId ?? loosePrefix + this.#buffer.count, delta, attempt)
  }

  /** Loose text that follows starts a new part. */
  endLooseText(attempt = 0): void {
    if (this.#looseId) this.#closeText(this.#looseId, attempt)
  }

  /** Closes every text part and sends what was held back. Gives the frames so far. */
  settle(): readonly string[] {
    this.#pacer.flush()
    for (const id of this.#open) this.#closeText(id, 0)
    return this.#buffer.frames()
  }

  /** Takes back all that one handler call sent. */
  discard(attempt: number): void {
    this.#pacer.discard(attempt)
    const written = this.#written()
    const kept = written.filter((frame) => frame.attempt !== attempt)
    if (kept.length < written.length) this.#rewrite(kept)
  }

  /** Takes back `text`, if it is the last that one handler call wrote. */
  retract(text: string, attempt: number): void {
    const kept = this.#written()
    let rest = text.trim()
    for (let index = kept.length - 1; rest && index >= 0; index--) {
      const frame: Frame = JSON.parse(kept[index]!.json)
      if (frame.type !== 'text-delta' || kept[index]!.attempt !== attempt) continue
      const said = frame.delta.trimEnd()
      const length = Math.min(said.length, rest.length)
      if (!said.endsWith(rest.slice(rest.length - length))) return
      const delta = said.slice(0, said.length - length)
      rest = rest.slice(0, rest.length - length).trimEnd()
      kept[index] = { json: serialize({ ...frame, delta }), attempt }
    }
    if (!rest) this.#rewrite(kept)
  }

  #written(): Update[] {
    return this.#buffer
      .frames()
      .map((json, index) => ({ json, attempt: this.#attempts[index] ?? 0 }))
  }

  #rewrite(written: Update[]): void {
    this.#buffer.replace([])
    this.#attempts = []
    this.#open = new Set()
    this.#looseId = undefined
    this.#hasText = false
    // These frames were within the limit when they were written.
    this.#bytes = -Infinity
    for (const { json, attempt } of written) {
      this.#lastDelta = undefined
      if (json.startsWith('{"type":"text-')) this.write(JSON.parse(json), attempt)
      else this.#push(json, attempt)
    }
    this.#bytes = this.#buffer.frames().reduce((bytes, json) => bytes + Buffer.byteLength(json), 0)
  }

  #writeDelta(id: string, delta: string, attempt: number): void {
    if (!delta) return
    this.#counted(delta)
    this.#openText(id, attempt)
    this.#hasText = true
    const continues = this.#lastDelta === id && this.#attempts.at(-1) === attempt
    if (continues && this.#buffer.extend(delta)) return
    this.#buffer.begin(`{"type":"text-delta","id":${JSON.stringify(id)},"delta":`, delta)
    this.#attempts.push(attempt)
    this.#lastDelta = id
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

  #push(json: string, attempt: number): void {
    this.#buffer.push(json)
    this.#attempts.push(attempt)
    this.#lastDelta = undefined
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
