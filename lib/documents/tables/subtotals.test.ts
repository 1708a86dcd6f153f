import { expect, test } from 'vitest'
import { readCsv } from '../formats/csv.ts'
import { runQuery } from './run-query.ts'
import type { Filter } from './table-query.ts'

function sumOf(rows: string, ...filters: Filter[]) {
  const [table] = readCsv(`item;x/${rows}`.replaceAll('/', '\n'))
  return runQuery(table, { filters, aggregates: [{ function: 'sum', column: 'x' }] })
}

test.each([
  ['North;1/North;2/North Total;3/South;5/South Total;5/Grand Total;8', 8],
  ['Cash;0.1/Stock;0.2/Total current;0.3/Land;4/Total fixed;4/Total assets;4.3', 4.3],
  ['a;1.000,5/b;2.000/Summe Nord;3.000,5', 3000.5],
  ['a;1/Total;1/b;2/c;4/Total (east);6', 7],
  ['Sales;9/Costs;/Rent;1/Pay;2/Total costs;3', 12],
  ['a;1/b;2/東京合計;3', 3],
  ['a;1/b;2/;3', 3],
])('the totals among %s are not counted twice', (rows, sum) => {
  const result = sumOf(rows)
  expect(result.rows).toEqual([[sum]])
  expect(result.notes).toContainEqual(expect.stringContaining('add up other rows were left out'))
})

test.each(['North;1/;2/;3', 'a;1/b;4/;1', 'a;3/;3', 'a;1/b;2/Totally;3'])(
  'the rows %s all count',
  (rows) => expect(sumOf(rows)).toMatchObject({ rows: [[6]], notes: [] }),
)

test('a total is left out beside any of its rows, and can be asked for alone', () => {
  const rows = 'Tea;1/Jam;5/Total sales;6'
  expect(sumOf(rows, { column: 'x', operator: '>', value: 2 }).rows).toEqual([[5]])
  expect(sumOf(rows, { column: 'item', operator: '=', value: 'Total sales' })).toMatchObject({
    rows: [[6]],
    notes: [],
  })
})

test('a row that is only named like a total counts, with a note', () => {
  expect(sumOf('Shell;1/Esso;5/Total Energies;2')).toMatchObject({
    rows: [[8]],
    notes: [expect.stringMatching(/were counted.*row 3 \(Total Energies \| 2\)/)],
  })
})
