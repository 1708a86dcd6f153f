import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, expect, test } from 'vitest'
import { temporaryProject } from '../../../test/temporary-folder.ts'
import { sheetData, workbookFile } from '../../documents/fixtures/archives.ts'
import { type TableQuery, tableTool } from './index.ts'

const total: TableQuery = { aggregates: [{ function: 'sum', column: 'price' }] }
let root: string

beforeEach(() => {
  root = temporaryProject({
    'data/shop/prices.CSV': 'item;price\ntea;2,50\ncake;4',
    'data/prices.jsonl': '{"item":"tea","price":2.5}\n{"item":"cake","price":4}',
    'data/prices.xlsx': workbookFile({
      About: sheetData(['Made by the till']),
      Prices: sheetData(['item', 'price'], ['tea', 2.5], ['cake', 4]),
    }),
    'data/broken.json': '{"a":',
    'data/notes.md': 'No table',
    'data/.hidden.csv': 'price\n1',
    'private.csv': 'price\n1',
  })
})

test('with no arguments it lists the tables and their columns', async () => {
  const { tables } = JSON.parse((await tableTool().call({})).content)
  expect(tables).toMatchObject([
    { file: 'broken.json', error: expect.stringContaining('not valid') },
    { file: 'prices.jsonl', rows: 2 },
    { file: 'prices.xlsx', sheet: 'About' },
    { file: 'prices.xlsx', sheet: 'Prices' },
    { file: 'shop/prices.CSV', columns: ['item (text, like tea)', 'price (number, like 2,50)'] },
  ])
})

test.each([
  [{ file: 'data/shop/prices.csv' }, 'data/shop/prices.CSV'],
  [{ file: 'prices.jsonl' }, 'data/prices.jsonl'],
  [{ file: 'prices.xlsx', sheet: 'prices' }, 'data/prices.xlsx'],
])('%j gives the sum and cites the file', async (where, path) => {
  const { content, sourceNodes } = await tableTool().call({ ...where, ...total })
  expect(content).toContain('"rows":[[6.5]]')
  expect(content).toContain(`[citation:${sourceNodes[0]?.node.id_}]`)
  expect(sourceNodes).toMatchObject([
    { node: { text: 'sum(price)\n6.5', metadata: { file_path: path } } },
  ])
})

test('a workbook with several tables needs a sheet', async () => {
  await expect(tableTool().call({ file: 'prices.xlsx', ...total })).rejects.toThrow(
    /"About", "Prices"/,
  )
})

test('files outside data/ and hidden ones are refused', async () => {
  symlinkSync('../private.csv', join(root, 'data/link.csv'))
  for (const file of [
    '../private.csv',
    'data/../../private.csv',
    '..\\private.csv',
    join(root, 'private.csv'),
  ]) {
    await expect(tableTool().call({ file })).rejects.toThrow(/inside data\//)
  }
  for (const file of ['link.csv', '.hidden.csv', 'data/../private.csv']) {
    await expect(tableTool().call({ file })).rejects.toThrow(/no table file/)
  }
})

test('a misspelt argument is refused, not ignored', async () => {
  const result = await tableTool().call({ file: 'prices.jsonl', filter: [] } as TableQuery)
  expect(result).toMatchObject({ error: { message: expect.stringContaining('filter') } })
})
