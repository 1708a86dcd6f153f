import type { Block } from '../../../blocks.ts'
import { type OpenTable, openTableOf, withTableContinued } from './continued-tables.ts'
import { layOut } from './lay-out.ts'
import { blocksOf } from './page-blocks.ts'
import type { PageContent } from './page-content.ts'

/** Turns pages into blocks, one after another, since a table may run from each to the next. */
export class PageSequence {
  #previous: { number: number; open?: OpenTable } | undefined

  blocksOf(content: PageContent, number: number): Block[] {
    const open = this.#previous?.number === number - 1 ? this.#previous.open : undefined
    const page = withTableContinued(layOut(content), open)
    this.#previous = { number, open: openTableOf(page) }
    return blocksOf(page.pieces)
  }
}
