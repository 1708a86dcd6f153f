import type { Block, GridCell } from '../../../blocks.ts'
import { renderGrid } from '../../../rendering/render-grid.ts'
import { textOf } from './fragments.ts'

/** A bar after this many cells makes them easy to count, and tells the splitter of the table. */
const cellsInGroup = 5

/**
 * A wide table of figures and codes is written with tabs, so that a row still reads as it is
 * printed, and bars are not a third of its tokens. Any other is a table like those of other files.
 */
export function tableBlock(rows: GridCell[][]): Block {
  const texts = rows
    .slice(1)
    .flatMap((row) => row.map(({ runs }) => textOf(runs)))
    .filter(Boolean)
  const isWide = rows.some(({ length }) => length > cellsInGroup)
  const isTerse = texts.filter((text) => /\s/.test(text)).length < texts.length / 10
  if (!isWide || !isTerse) return { kind: 'table', rows }

  const lines = renderGrid(rows)
    .split('\n')
    .map((line) => line.split(/(?<!\\)\|/).map((cell) => cell.trim()))
  const names = lines.find(({ length }) => length > 1) ?? []
  // Empty cells are hard to count between tabs, so the value after one says its column.
  const named = (cells: string[]): string[] =>
    cells.map((cell, at) =>
      cell && cells[at - 1] === '' && names[at] && cells !== names ? `${names[at]}: ${cell}` : cell,
    )
  const written = lines.map((cells) =>
    named(cells).reduce((line, cell, at) => line + (at % cellsInGroup ? '\t' : ' | ') + cell),
  )
  return { kind: 'verbatim', text: written.join('\n') }
}
