import { damaged, passwordProtected, skip } from '../../skipped.ts'
import { decodeCodePage } from '../code-pages.ts'
import type { Storage } from '../compound-file.ts'
import type { Unpacking } from '../unpacking.ts'
import { Cursor } from './cursor.ts'

// The layout of a Word 97-2003 file, after Microsoft's specification [MS-DOC].

/** Where the header lists each structure. */
const slots = {
  styles: 1,
  footnoteMarks: 2,
  footnotes: 3,
  margins: 11,
  characterPages: 12,
  paragraphPages: 13,
  fonts: 15,
  pieces: 33,
  shapes: 40,
  endnoteMarks: 46,
  endnotes: 47,
  textBoxes: 56,
  lists: 73,
  listUses: 74,
}
/** The texts that follow each other in the file, in their order. */
const stories = [
  'body',
  'footnotes',
  'margins',
  'macros',
  'comments',
  'endnotes',
  'textBoxes',
] as const
const pageBytes = 512

/** Formatting by the code of each property. */
export type Properties = Map<number, Buffer>

/** A list of positions, and a record for each range between them. */
export interface Range {
  start: number
  end: number
  record: Buffer
}

/** A stretch of text with one formatting. It never runs past the end of a paragraph. */
export interface Stretch {
  start: number
  text: string
  characters: Buffer
  /** The number of a style, and then properties. It counts only where the paragraph ends. */
  paragraph: Buffer
}

const nothing = Buffer.alloc(0)

export class DocFile {
  readonly data: Buffer
  readonly #main: Buffer
  readonly #table: Buffer
  readonly #pieces: Range[]
  readonly #characters: Range[]
  readonly #paragraphs: Range[]
  readonly #unpacking: Unpacking

  constructor(storage: Storage, unpacking: Unpacking) {
    this.#unpacking = unpacking
    this.#main = storage.stream('WordDocument') ?? nothing
    if (this.#main.length < 1024 || this.#main[1] !== 0xa5) throw damaged('it has no Word header')
    const flags = this.#main.readUInt16LE(10)
    if (flags & 0x100) throw passwordProtected()
    if (this.#main.readUInt16LE(2) < 0xc0) {
      throw skip('unsupported-format', 'The file is from Word 95 or earlier. Save it as DOCX.')
    }
    this.#table = storage.stream(flags & 0x200 ? '1Table' : '0Table') ?? nothing
    this.data = storage.stream('Data') ?? nothing

    const pieces = this.structure('pieces')
    if (!pieces) throw damaged('it has no table of its text')
    while (pieces.byte() === 1) pieces.bytes(pieces.word())
    this.#pieces = rangesOf(pieces.bytes(pieces.long()), 8)
    this.#characters = this.#formatting('characterPages', 1, (page, at) =>
      page.subarray(at + 1, at + 1 + page.readUInt8(at)),
    )
    this.#paragraphs = this.#formatting('paragraphPages', 13, (page, at) => {
      const words = page.readUInt8(at)
      return words > 0
        ? page.subarray(at + 1, at + words * 2)
        : page.subarray(at + 2, at + 2 + page.readUInt8(at + 1) * 2)
    })
  }

  structure(name: keyof typeof slots): Cursor | undefined {
    const at = 154 + slots[name] * 8
    return this.#main.readUInt32LE(at + 4) > 0
      ? new Cursor(this.#table, this.#main.readUInt32LE(at))
      : undefined
  }

  ranges(name: keyof typeof slots, recordBytes: number): Range[] {
    const length = this.#main.readUInt32LE(158 + slots[name] * 8)
    return rangesOf(this.structure(name)?.bytes(length) ?? nothing, recordBytes)
  }

  /** The text of a story, or of a range counted from the story's start. */
  *stretches(story: (typeof stories)[number], range?: Range): Generator<Stretch> {
    const lengths = stories.map((_, index) => this.#main.readUInt32LE(76 + index * 4))
    const index = stories.indexOf(story)
    const offset = lengths.slice(0, index).reduce((sum, length) => sum + length, 0)
    const end = offset + Math.min(lengths[index] ?? 0, range?.end ?? Infinity)

    for (let start = offset + (range?.start ?? 0); start < end;) {
      const piece = rangeAt(this.#pieces, start)
      if (!piece) throw damaged('a piece of its text is missing')
      const place = piece.record.readUInt32LE(2)
      const width = place & 0x40000000 ? 1 : 2
      const at = (place & 0x3fffffff) / (3 - width) + (start - piece.start) * width
      const [characters, paragraph] = [rangeAt(this.#characters, at), rangeAt(this.#paragraphs, at)]
      const formatted = Math.min(characters?.end ?? Infinity, paragraph?.end ?? Infinity) - at
      const length = Math.min(end - start, piece.end - start, Math.ceil(formatted / width))
      const bytes = new Cursor(this.#main, at).bytes(length * width)
      // Many pieces can point at the same bytes.
      this.#unpacking.spend(bytes.length)
      const text = width === 1 ? decodeCodePage(bytes, 1252) : bytes.toString('utf16le')
      yield {
        start,
        text,
        characters: characters?.record ?? nothing,
        paragraph: paragraph?.record ?? nothing,
      }
      start += length
    }
  }

  /** Properties that did not fit on their page are in the data stream. */
  properties(list: Buffer, into: Properties = new Map(), mayRefer = true): Properties {
    for (let at = 0; at + 3 <= list.length;) {
      const code = list.readUInt16LE(at)
      const fixed = [1, 1, 2, 4, 2, 2, 0, 3][code >> 13]
      const isTable = code === 0xd608 && at + 4 <= list.length
      const start = at + (fixed ? 2 : isTable ? 4 : 3)
      at =
        start +
        (fixed ||
          (isTable ? Math.max(0, list.readUInt16LE(start - 2) - 1) : list.readUInt8(start - 1)))
      if (at > list.length) break
      const value = list.subarray(start, at)
      if ((code === 0x6646 || code === 0x646b) && mayRefer) {
        const more = new Cursor(this.data, value.readUInt32LE())
        this.properties(more.bytes(more.word()), into, false)
      } else into.set(code, value)
    }
    return into
  }

  #formatting(
    name: keyof typeof slots,
    entryBytes: number,
    read: (page: Buffer, at: number) => Buffer,
  ): Range[] {
    return this.ranges(name, 4).flatMap(({ record }) => {
      const page = new Cursor(this.#main, (record.readUInt32LE() & 0x3fffff) * pageBytes).bytes(
        pageBytes,
      )
      this.#unpacking.spend(pageBytes)
      const count = page.readUInt8(pageBytes - 1)
      return rangesOf(page.subarray(0, 4 + count * (4 + entryBytes)), entryBytes).map((range) => {
        const at = range.record.readUInt8() * 2
        return { ...range, record: at > 0 ? read(page, at) : nothing }
      })
    })
  }
}

function rangesOf(list: Buffer, recordBytes: number): Range[] {
  const count = Math.max(0, Math.floor((list.length - 4) / (4 + recordBytes)))
  const records = list.subarray(4 + count * 4)
  return Array.from({ length: count }, (_, index) => ({
    start: list.readUInt32LE(index * 4),
    end: list.readUInt32LE(index * 4 + 4),
    record: records.subarray(index * recordBytes, (index + 1) * recordBytes),
  }))
}

function rangeAt(ranges: Range[], position: number): Range | undefined {
  let [low, high] = [0, ranges.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if ((ranges[middle]?.end ?? 0) > position) high = middle
    else low = middle + 1
  }
  const range = ranges[low]
  return range && range.start <= position && position < range.end ? range : undefined
}
