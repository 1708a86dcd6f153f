import { mkdirSync, utimesSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { expect, test } from 'vitest'
import { temporaryProject } from '../../../test/temporary-folder.ts'
import { withScope } from '../../core/scope.ts'
import { sheetData, workbookFile } from '../../documents/fixtures/archives.ts'
import { indexUpload } from '../indexing/app-index.ts'
import { tableTool, type TableToolOptions, type TableToolResult } from './index.ts'

async function upload(id: string, name: string, content: string | Uint8Array): Promise<string> {
  const path = resolve('output/uploads', id)
  mkdirSync('output/uploads', { recursive: true })
  writeFileSync(path, content)
  expect(await indexUpload({ id, name, path, url: '' })).toBeUndefined()
  return path
}

function sum(file: string, uploadIds: string[]): Promise<TableToolResult> {
  return withScope({ uploadIds }, () =>
    tableTool().call({ file, aggregates: [{ function: 'sum', column: 'price' }] }),
  )
}

async function listed(uploadIds: string[], options?: TableToolOptions): Promise<string[]> {
  const { content } = await withScope({ uploadIds }, () => tableTool(options).call({}))
  return JSON.parse(content).tables.map(({ file }: { file: string }) => file)
}

test.each([
  ['u.csv', '予算 50% #2.CSV', 'item,price\ntea,2\ncake,4'],
  ['u.json', '../prices.json', '[{"price":2},{"price":4}]'],
  ['u.xlsx', 'Prices.xlsx', workbookFile({ A: sheetData(['price'], [2], [4]) })],
])('the upload %s is queried and cited as %s, with no data folder', async (id, name, content) => {
  temporaryProject()
  await upload(id, name, content)
  const { node } = (await sum(name, [id])).sourceNodes[0]!
  expect(node.text).toBe('Calculated sum(price) over 2 of 2 rows: 1–2\n\nsum(price)\n6')
  expect(node.metadata).toMatchObject({ file_name: name, url: `/api/files/output/uploads/${id}` })
})

test("another chat's uploads are neither listed nor read", async () => {
  temporaryProject({ 'data/shared.csv': 'price\n1' })
  await upload('a.csv', 'mine.csv', 'price\n2')
  await upload('b.csv', 'yours.csv', 'price\n3')
  await upload('c.txt', 'notes.txt', 'No table')
  expect(await listed(['a.csv', 'c.txt', 'deleted.csv'])).toEqual(['mine.csv', 'shared.csv'])
  expect(await listed([])).toEqual(['shared.csv'])
  expect(await listed(['a.csv'], { directory: 'data' })).toEqual(['shared.csv'])
  for (const file of ['yours.csv', 'b.csv', 'output/uploads/b.csv']) {
    expect(await sum(file, ['a.csv'])).toEqual({
      error: { kind: 'tool-error', message: expect.stringContaining('no table file') },
    })
  }
})

test('the newest upload keeps a shared name, and the other files stay within reach', async () => {
  temporaryProject({ 'data/sales.csv': 'price\n1' })
  utimesSync(await upload('old.csv', 'sales.csv', 'price\n2'), 1000, 1000)
  await upload('new.csv', 'sales.csv', 'price\n3')
  const ids = ['new.csv', 'old.csv']
  const names = await listed(ids)
  expect(names).toEqual(['sales.csv', 'sales.csv (earlier upload 1)', 'data/sales.csv'])
  const answers = await Promise.all([...names, 'data/SALES.csv'].map((name) => sum(name, ids)))
  expect(answers.map(({ sourceNodes }) => sourceNodes[0]?.node.text.at(-1))).toEqual([...'3211'])
})

test('an upload that is not in the index goes by its id', async () => {
  temporaryProject({ 'output/uploads/a.csv': 'price\n2' })
  expect(await listed(['a.csv'])).toEqual(['a.csv'])
})

test('describing a table counts as reading it, since that shows some of its cells', async () => {
  temporaryProject({ 'data/hr/pay.csv': 'name,salary\nSecret,9' })
  const read: string[] = []
  const { content } = await withScope({ onRead: (path) => read.push(path) }, () =>
    tableTool().call({}),
  )
  expect(content).toContain('Secret')
  expect(read).toEqual(['data/hr/pay.csv'])
})
