import { symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, expect, test } from 'vitest'
import { temporaryProject } from '../../../test/temporary-folder.ts'
import { sheetData, workbookFile } from '../../documents/fixtures/archives.ts'
import { emlFile } from '../../documents/fixtures/mail.ts'
import { sample } from '../../documents/fixtures/samples.ts'
import { type TableQuery, tableTool } from './index.ts'

const total: TableQuery = { aggregates: [{ function: 'sum', column: 'price' }] }
const refusal = (message: RegExp) => ({
  error: { kind: 'tool-error', message: expect.stringMatching(message) },
})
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
  expect(content).not.toContain('usedRows')
  expect(content).toContain(`[citation:${sourceNodes[0]?.node.id_}]`)
  expect(sourceNodes).toMatchObject([
    {
      node: {
        text: expect.stringMatching(
          /^Calculated sum\(price\) over 2 of 2 rows: 1–2\n\nsum\(price\)\n6.5/,
        ),
        metadata: {
          file_path: path,
          calculation: true,
          row_ranges: [[1, 2]],
          used_rows: { count: 2, rows: [{ number: 1 }, { number: 2 }] },
        },
      },
    },
  ])
})

test('a workbook with several tables needs a sheet', async () => {
  expect(await tableTool().call({ file: 'prices.xlsx', ...total })).toEqual(
    refusal(/"About", "Prices"/),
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
    expect(await tableTool().call({ file })).toEqual(refusal(/inside data\//))
  }
  for (const file of ['link.csv', '.hidden.csv', 'data/../private.csv']) {
    expect(await tableTool().call({ file })).toEqual(refusal(/no table file/))
  }
})

test('a misspelt argument is refused, not ignored', async () => {
  const result = await tableTool().call({ file: 'prices.jsonl', filter: [] } as TableQuery)
  expect(result).toMatchObject({ error: { message: expect.stringContaining('filter') } })
})

test('a bad cell and a damaged file are errors that the model can act on', async () => {
  writeFileSync(join(root, 'data/bad.csv'), 'item,price\ntea,3\ncake,ask\njam,2')
  expect(await tableTool().call({ file: 'bad.csv', ...total })).toEqual(refusal(/Row 2 .*"ask"/))
  expect(await tableTool().call({ file: 'broken.json', ...total })).toEqual(refusal(/not valid/))
})

test('the source of an answer names the filter, the groups and the rows that passed', async () => {
  writeFileSync(join(root, 'data/sales.csv'), 'shop,price\nA,1\nB,2\nA,9\nA,3')
  const { sourceNodes } = await tableTool().call({
    file: 'sales.csv',
    filters: [{ column: 'price', operator: '<', value: 5 }],
    groupBy: ['shop'],
    ...total,
  })
  expect(sourceNodes[0].node.text).toBe(
    'Calculated sum(price) for each shop over 3 of 4 rows: 1–2, 4\nWhere price < 5\n\nshop | sum(price)\nA | 4\nB | 2',
  )
})

test('old and open workbooks, and those attached to mail, are calculated with', async () => {
  writeFileSync(join(root, 'data/plan.xls'), sample('xls'))
  writeFileSync(join(root, 'data/plan.eml'), emlFile('Plan', 'Here', { 'plan.ods': sample('ods') }))
  const aggregates = [{ function: 'sum' as const, column: '2024 Real H2' }]
  for (const [file, sheet] of [
    ['plan.xls', 'Three'],
    ['plan.eml', 'plan.ods > Three'],
  ]) {
    expect((await tableTool().call({ file, sheet, aggregates })).content).toContain('"rows":[[24]]')
  }
})
