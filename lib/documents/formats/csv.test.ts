import fc from 'fast-check'
import { expect, test } from 'vitest'
import { isFlowhostError } from '../../core/error.ts'
import { readCsv } from './csv.ts'

const clean = {
  columns: ['item', 'price'],
  rows: [
    ['tea, green', '2,50'],
    ['cake', '4'],
  ],
}

test.each(
  Object.entries({
    commas: 'item,price\n"tea, green","2,50"\ncake,4\n',
    semicolons: 'item;price\ntea, green;2,50\ncake;4',
    tabs: 'item\tprice\ntea, green\t2,50\ncake\t4',
    bars: 'item | price\ntea, green | 2,50\ncake | 4',
    'spaces before quotes': 'item, price\n"tea, green", "2,50"\ncake, 4',
    'a sep line': 'sep=;\nitem;price\ntea, green;2,50\ncake;4',
    'a title and notes': 'Prices, 2024\n\nitem;price\ntea, green;2,50\ncake;4\n\nSource: the till',
    'margins and empty rows': ';;;\n;item;price;\n;;;\n;tea, green;2,50;\n\n;cake;4;',
    'a repeated header': 'item;price\ntea, green;2,50\nitem;price\ncake;4',
    'a Markdown fence': '```csv\nitem;price\ntea, green;2,50\ncake;4\n```\n',
  }),
)('a table with %s reads like a clean one', (_, text) => {
  expect(readCsv(text)).toMatchObject([clean])
})

test('a title and notes are kept as captions', () => {
  expect(readCsv('Prices,\nitem,price\ntea,3\n\nAll in euros')[0]?.captions).toEqual([
    'Prices',
    'All in euros',
  ])
})

test.each([
  ['years', 'country,2020,2021\nPeru,1,2', ['country', '2020', '2021']],
  ['an unnamed first column', ',value\n0,5\n1,6', ['column 1', 'value']],
  ['repeated names', 'a,a\nx,y', ['a', 'a (2)']],
  ['no header', 'tea,2.5\ncake,4', ['column 1', 'column 2']],
  ['one column of decimal commas', 'price\n2,50\n3,10\n', ['price']],
  ['one column of text', 'name\nTea\nCake, iced\nBread\nJam', ['name']],
])('a table with %s gets the right columns', (_, text, columns) => {
  expect(readCsv(text)[0]?.columns).toEqual(columns)
})

test('tables that stand below one another are kept apart', () => {
  expect(readCsv('item,price\ntea,3\n\nStock\ncity,boxes\nOslo,9\n')).toMatchObject([
    { rows: [['tea', '3']] },
    { name: 'table (2)', captions: ['Stock'], columns: ['city', 'boxes'] },
  ])
})

test('stray and escaped quotes stay in their cells', () => {
  expect(readCsv('item,size\npipe,5" wide')[0]?.rows).toEqual([['pipe', '5" wide']])
  expect(readCsv('item,note\npipe,"a \\"big\\" one"')[0]?.rows).toEqual([['pipe', 'a "big" one']])
})

test('a row with too many cells loses none, and is reported', () => {
  expect(readCsv('item,price\ntea,3\ncake, iced,4\njam,2')).toMatchObject([
    {
      rows: [
        ['tea', '3', ''],
        ['cake', 'iced', '4'],
        ['jam', '2', ''],
      ],
      warnings: [expect.stringContaining('Row 2')],
    },
  ])
})

test('a quote that is never closed is refused with its line', () => {
  expect(() => readCsv('item,price\ntea,3\n"cake,4\njam,2')).toThrow(/line 3/)
})

const punctuated = fc.string({ unit: fc.constantFrom(...'ab1 ,;|\t\n"\\'), maxLength: 12 })

test('quoted cells come back as written, under any delimiter', () => {
  const cell = fc.string({ unit: fc.constantFrom(...'ab ,;|\n"'), maxLength: 8 })
  const row = fc.tuple(cell, cell).map((cells) => cells.map((text) => `x${text}x`))
  const rows = fc.array(row, { minLength: 1 })
  const property = fc.property(rows, fc.constantFrom(...',;|\t'), (rows, delimiter) => {
    const quoted = rows.map((row) => row.map((text) => `"${text.replaceAll('"', '""')}"`))
    const text = [['item', 'note'], ...quoted].map((row) => row.join(delimiter)).join('\n')
    const oneLine = rows.map((row) => row.map((text) => text.replace(/\s+/g, ' ')))
    expect(readCsv(text)).toMatchObject([{ columns: ['item', 'note'], rows: oneLine }])
  })
  fc.assert(property, { seed: 1, numRuns: 200 })
})

test('any text gives rectangular tables, or a reason', () => {
  const property = fc.property(fc.array(punctuated), (lines) => {
    try {
      const tables = readCsv(lines.join('\n'))
      return tables.every(({ columns, rows }) => rows.every((row) => row.length === columns.length))
    } catch (error) {
      return isFlowhostError(error, 'corrupt')
    }
  })
  fc.assert(property, { seed: 2, numRuns: 400 })
})
