import type { Block } from '../../../blocks.ts'
import { type OpenTable, openTableOf, withTableContinued } from './continued-tables.ts'
import { layOut } from './lay-out.ts'
import { blocksOf } from './page-blocks.ts'
import type { PageContent } from './page-content.ts'

/** Turns pages into blocks, one after another, since a table may run from each to the next. */
export class PageSequence {
  /** The table that each page ends in. A page comes a second time when OCR has read it. */
  readonly #open = new Map<number, OpenTable | undefined>()

  blocksOf(content: PageContent, number: number): Block[] {
    const page = withTableContinued(layOut(content), this.#open.get(number - 1))
    this.#open.set(number, openTableOf(page))
    return blocksOf(page.pieces)
  }
}
