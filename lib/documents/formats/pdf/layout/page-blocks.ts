import type { Block, Run } from '../../../blocks.ts'
import { withoutHyphenation } from './as-typed.ts'
import { compact, type Fragment } from './fragments.ts'
import type { Piece } from './lay-out.ts'
import { runsOf } from './paragraphs.ts'
import { isRightToLeft } from './right-to-left.ts'
import { tableBlock } from './table-block.ts'
import { gridOf } from './table.ts'

export function blocksOf(pieces: Piece[]): Block[] {
  const textsOf = ({ lines, table }: Piece): string[] =>
    (table?.cells.map(({ phrases }): Fragment[] => phrases) ?? lines).flat().map(({ text }) => text)
  const page = pieces.flatMap(textsOf).join(' ').toLowerCase()
  const mend = (runs: Run[]): Run[] =>
    runs.map((run) => ({ ...run, text: withoutHyphenation(run.text, page) }))

  const blocks: Block[] = []
  for (const piece of pieces) {
    const previous = blocks.at(-1)
    if (piece.table) {
      const grid = gridOf(piece.table, isRightToLeft(textsOf(piece)))
      blocks.push(
        tableBlock(grid.map((row) => row.map((cell) => ({ ...cell, runs: mend(cell.runs) })))),
      )
      continue
    }
    const runs = runsOf(piece.lines.flat())
    // A sentence that goes on in the next column starts no paragraph.
    const goesOn =
      previous?.kind === 'paragraph' &&
      /[\p{L},-]$/u.test(previous.runs.at(-1)?.text.slice(-2) ?? '') &&
      /^\p{Ll}{2}/u.test(runs[0]?.text ?? '')
    if (goesOn) previous.runs = mend(compact([...previous.runs, { text: '\n' }, ...runs]))
    else blocks.push({ kind: 'paragraph', runs: mend(runs) })
  }
  return blocks
}
