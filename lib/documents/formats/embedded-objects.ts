import type { Block, Part } from '../blocks.ts'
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

  /** An equation as text, and anything else as blocks. One that is only linked to has no content. */
  read(object: Buffer | Storage | undefined): string | Block[] {
    return object ? this.#attempt((opening) => this.#reader(object, opening)) : []
  }

  /** The same, for an object that is stored as parts of the document's own archive. */
  within(read: (objects: EmbeddedObjects) => Part[] | string): string | Block[] {
    return this.#attempt((opening) => read(new EmbeddedObjects(opening, this.#reader)))
  }

  leaveOut(what: string, reason = 'Its format cannot be read.'): void {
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
      return content
        .flatMap(({ blocks }) => blocks)
        .map((block) =>
          block.kind === 'heading' ? { kind: 'paragraph', runs: block.runs } : block,
        )
    } catch (error) {
      const failure = toSkip(error)
      if (failure.code === 'too-large') throw failure
      this.leaveOut('An embedded object', failure.message)
      // A sentence must not read as whole when the equation in it is missing.
      return '[unread object]'
    }
  }
}
