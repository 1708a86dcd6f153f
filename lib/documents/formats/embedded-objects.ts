import { type Block, paragraph, type Part } from '../blocks.ts'
import { toSkip } from '../skipped.ts'
import type { Storage } from './compound-file.ts'
import { deepestAttachment, type Opening } from './opening.ts'

type ObjectReader = (object: Buffer | Storage, opening: Opening) => Part[] | string

/** Reads the equations, charts and sheets that other programs put into a document. */
export class EmbeddedObjects {
  readonly #opening: Opening
  readonly #reader: ObjectReader
  readonly #reported = new Set<string>()

  constructor(opening: Opening, reader: ObjectReader) {
    this.#opening = opening
    this.#reader = reader
  }

  /** An equation as text, and anything else as blocks. One that is only linked to is missing. */
  read(object: Buffer | Storage | undefined): string | Block[] {
    if (object) return this.#attempt((opening) => this.#reader(object, opening))
    this.leaveOut('A linked object', 'Its content is in another file.')
    return []
  }

  /** The same, for an object that stands in no line of text. */
  blocksOf(object: Buffer | Storage | undefined): Block[] {
    const content = this.read(object)
    return typeof content === 'string' ? [paragraph(content)] : content
  }

  /** The same, for an object that is stored as parts of the document's own archive. */
  within(read: (objects: EmbeddedObjects) => Part[] | string): string | Block[] {
    return this.#attempt((opening) => read(new EmbeddedObjects(opening, this.#reader)))
  }

  /** Has a whole file read after the document, and gives the text that stands in its place. */
  attach(name: string, bytes: Buffer): string {
    this.#opening.attachments.push({ name, open: () => bytes })
    return `[attachment: ${name}]`
  }

  leaveOutControl(): void {
    this.leaveOut('What a checkbox or field holds', 'It is an ActiveX control.')
  }

  leaveOut(what: string, reason: string): void {
    const message = `${what} was left out. ${reason}`
    if (!this.#reported.has(message)) this.#opening.warn({ code: 'object-left-out', message })
    this.#reported.add(message)
  }

  #attempt(read: (opening: Opening) => Part[] | string): string | Block[] {
    const depth = this.#opening.depth + 1
    try {
      if (depth > deepestAttachment) throw new Error('objects lie too deep within each other')
      const content = read({ ...this.#opening, depth })
      if (typeof content === 'string') return content
      return content.flatMap(({ blocks }) => blocks).map(asEmbedded)
    } catch (error) {
      const failure = toSkip(error)
      if (failure.code === 'too-large') throw failure
      this.leaveOut('An embedded object', failure.message)
      // A sentence must not read as whole when the equation in it is missing.
      return '[unread object]'
    }
  }
}

/** Its headings are not those of the document, and its sheets may have the same names. */
function asEmbedded(block: Block): Block {
  if (block.kind === 'heading') return { kind: 'paragraph', runs: block.runs }
  if (block.kind !== 'records') return block
  return { ...block, table: { ...block.table, name: `embedded ${block.table.name}` } }
}
