import { expect, it } from 'vitest'
import { outlineOf } from './outline.ts'

function shapesOf(text: string, isSheet: boolean) {
  const at = (range?: { start: number; end: number }) => range && text.slice(range.start, range.end)
  const metadata = isSheet ? { row_start: 1 } : { heading_path: 'Shop > Rates' }
  return outlineOf({ text, metadata, start: 0, end: text.length }).map((shape) =>
    shape.kind === 'table'
      ? [shape.columns, ...shape.rows.map(({ cells }) => Array.from(cells, at))].filter(Boolean)
      : `${shape.kind} ${at(shape.range)?.trim()}`,
  )
}

it('finds headings and tables, with empty cells, and leaves a lone bar in its sentence', () => {
  const text =
    'Rates\n\n| 2024 | 2025\n--- | --- | ---\nTea |  | 3\nJam | 1 |\n\nHome | About\n\nBye'
  expect(shapesOf(text, false)).toEqual([
    'heading Rates',
    [
      ['', '2024', '2025'],
      ['Tea', '', '3'],
      ['Jam', '1', ''],
    ],
    'prose Home | About\n\nBye',
  ])
})

it("puts a sheet's records under their columns", () => {
  expect(shapesOf('Herd\nname: Paco | note: a | b\nage: 3\nname: Luna | age: 5', true)).toEqual([
    'prose Herd',
    [
      ['name', 'note', 'age'],
      ['Paco', 'a | b'],
      [undefined, undefined, '3'],
      ['Luna', undefined, '5'],
    ],
  ])
})
