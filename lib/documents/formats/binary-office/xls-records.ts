import { decodeCodePage } from '../code-pages.ts'
import type { Font, Stretch } from '../sheets/sheet.ts'

/** A record, with the records that continue it when it is too long for one. */
export interface XlsRecord {
  type: number
  body: Buffer
  more: Buffer[]
  /** Set on the first record of a chart inside a sheet: where that chart starts. */
  chartStart?: number
}

export interface RichText {
  text: string
  /** From which character on each font applies. */
  fonts: [start: number, font: number][]
}

const [begin, end, continuation] = [0x809, 0x0a, 0x3c]

/** The records of the workbook or sheet that starts at `start`, with only the first of each chart. */
export function* recordsFrom(stream: Buffer, start: number): Generator<XlsRecord> {
  let depth = 0
  let at = start
  const next = (): Buffer => stream.subarray(at + 4, (at += 4 + stream.readUInt16LE(at + 2)))
  do {
    const recordStart = at
    const record: XlsRecord = { type: stream.readUInt16LE(at), body: next(), more: [] }
    while (at + 4 <= stream.length && stream.readUInt16LE(at) === continuation)
      record.more.push(next())
    if (record.type === begin) depth += 1
    if (depth === 1) yield record
    else if (depth === 2 && record.type === begin) yield { ...record, chartStart: recordStart }
    if (record.type === end) depth -= 1
  } while (depth > 0)
}

export function stretchesOf({ text, fonts: changes }: RichText, fonts: Font[]): Stretch[] {
  let done = changes[0]?.[0] ?? text.length
  const first = { text: text.slice(0, done) }
  const rest = changes.map(([, font], index) => ({
    text: text.slice(done, (done = Math.max(done, changes[index + 1]?.[0] ?? text.length))),
    font: fonts[font],
  }))
  return [first, ...rest]
}

/** Reads strings, which may be cut anywhere by the end of a record. */
export class StringReader {
  readonly #pieces: Buffer[]
  /** Excel 95 and earlier store bytes in this code page, and later versions Unicode. */
  readonly #codePage: number | undefined
  #piece: Buffer
  #index = 0
  #at: number

  constructor({ body, more }: XlsRecord, at: number, codePage: number | undefined) {
    this.#pieces = [body, ...more]
    this.#piece = body
    this.#at = at
    this.#codePage = codePage
  }

  get isDone(): boolean {
    return this.#at >= this.#piece.length && this.#index === this.#pieces.length - 1
  }

  read(lengthBytes: 1 | 2): RichText {
    const length = this.#number(lengthBytes)
    if (this.#codePage) {
      return {
        text: decodeCodePage(this.#piece.subarray(this.#at, this.#at + length), this.#codePage),
        fonts: [],
      }
    }
    let flags = this.#number(1)
    const fontCount = flags & 8 ? this.#number(2) : 0
    const pronunciationBytes = flags & 4 ? this.#number(4) : 0
    let text = ''
    while (text.length < length) {
      // Each piece says again how wide its characters are.
      if (this.#at >= this.#piece.length) flags = this.#number(1)
      const stop = Math.min(
        this.#piece.length,
        this.#at + (length - text.length) * (1 + (flags & 1)),
      )
      text += this.#piece.toString(flags & 1 ? 'utf16le' : 'latin1', this.#at, (this.#at = stop))
    }
    const fonts = Array.from({ length: fontCount }, (): [number, number] => [
      this.#number(2),
      this.#number(2),
    ])
    for (let left = pronunciationBytes; left > 0; left -= 1) this.#number(1)
    return { text, fonts }
  }

  #number(bytes: number): number {
    let value = 0
    for (let index = 0; index < bytes; index += 1) {
      while (this.#at >= this.#piece.length) {
        const next = this.#pieces[++this.#index]
        if (!next) throw new RangeError('a string is cut short')
        this.#piece = next
        this.#at = 0
      }
      value += this.#piece.readUInt8(this.#at++) * 256 ** index
    }
    return value
  }
}
