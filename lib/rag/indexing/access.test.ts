import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, it, vi } from 'vitest'
import { temporaryFolder, temporaryProject } from '../../../test/temporary-folder.ts'
import { withScope } from '../../core/scope.ts'
import { SimpleDirectoryReader } from '../../documents/index.ts'
import { isToolFailure } from '../../tools/index.ts'
import { matchesMetadata } from '../stores/condition.ts'
import { EmbeddedVectorStore } from '../stores/index.ts'
import { listTableFiles } from '../tables/table-files.ts'
import { type DocumentAccess, Gate } from './access.ts'
import { listDocuments } from './document-list.ts'
import { openIndex, VectorStoreIndex } from './index.ts'

const rules = (entries: Record<string, boolean>) =>
  Object.entries(entries).map(([prefix, allowed]) => ({ prefix, allowed }))
const mayRead = (access: DocumentAccess | undefined, path: string) =>
  new Gate(access).admits(`data/${path}`)
const outsider = { mayRead: rules({ 'hr/': false, 'hr/public/': true }) }

function project(): string {
  const root = temporaryProject({
    'data/hr/pay.csv': 'name,salary\nSecret,9\n',
    'data/hr/public/bands.csv': 'band,salary\nA,1\n',
    'output/uploads/theirs.csv': 'name,salary\nSecret,9\n',
    'storage/data-index/rebuilding.jsonl': '',
    'data/open/notes.txt': 'Ask about your salary.',
  })
  symlinkSync('../hr/pay.csv', 'data/open/link.csv')
  symlinkSync('hr', 'data/people')
  return root
}

it.each([
  'hr/pay.csv',
  'HR/Pay.csv',
  '/hr/pay.csv',
  './hr//pay.csv',
  'hr\\pay.csv',
  'open/../hr/pay.csv',
  '../data/hr/pay.csv',
  'hr/public/../pay.csv',
  'hr',
  'hr/publications.md',
  'open/link.csv',
  'people/pay.csv',
  'people/deleted.csv',
])('denies %s', (path) => {
  project()
  expect(mayRead(outsider.mayRead, path)).toBe(false)
  expect(mayRead(undefined, path)).toBe(true)
})

it('follows the longest prefix, however the rule is spelled', () => {
  project()
  for (const path of ['hr/public/bands.csv', 'HR/PUBLIC/x', 'hr.md', 'hrm/a', 'open/hr/a']) {
    expect(mayRead(outsider.mayRead, path), path).toBe(true)
  }
  for (const prefix of ['/hr/', './hr//', 'HR', 'hr\\', 'people/', 'hr/pay', '', '/']) {
    expect(mayRead(rules({ [prefix]: false }), 'hr/pay.csv'), prefix).toBe(false)
  }
  expect(mayRead(rules({ 'Bu\u0308ro/': false }), 'b\u00fcro/a.md')).toBe(false)
  expect(mayRead(rules({ 'hr/': true, 'HR/': false }), 'hr/a.md')).toBe(false)
  expect(mayRead(rules({ '': false, 'open/': true }), 'open/notes.txt')).toBe(true)
})

it('gives stores a filter that never hides an open file, and is exact for rules on folders', () => {
  const folders = fc
    .array(fc.constantFrom('a/', 'A/', 'ab/', 'é/'), { maxLength: 3 })
    .map((names) => names.join(''))
  const rule = fc.record({
    folder: folders,
    start: fc.constantFrom('', '', '', 'a', 'x.md'),
    allowed: fc.boolean(),
  })
  fc.assert(
    fc.property(fc.array(rule, { maxLength: 5 }), folders, (list, folder) => {
      const gate = new Gate(
        list.map(({ folder, start, allowed }) => ({ prefix: folder + start, allowed })),
      )
      const file_path = `data/${folder}x.md`
      const passes = !gate.condition || matchesMetadata(gate.condition, { file_path })
      const isExact = list.every(({ start }) => !start)
      return isExact ? passes === gate.admits(file_path) : passes || !gate.admits(file_path)
    }),
    { numRuns: 500 },
  )
})

async function everythingIn(index: VectorStoreIndex): Promise<string> {
  const tool = index.readTool()
  const attempts = [{}, { file: 'pay.csv' }, { file: 'link' }, { file: '.csv' }].map(
    async (request) => {
      const result = await tool.call(request)
      return isToolFailure(result) ? result.error.message.replace(/"[^"]*"/, '') : result
    },
  )
  return JSON.stringify([await index.asRetriever().retrieve('salary'), await Promise.all(attempts)])
}

it("keeps a closed file out of search, reading and listing, in the app's index and in one's own", async () => {
  const root = project()
  const own = ['./data', join(root, 'data'), 'data/people'].map(async (folder) =>
    VectorStoreIndex.fromDocuments(await new SimpleDirectoryReader().loadData(folder)),
  )
  for (const index of await Promise.all([openIndex(), ...own])) {
    expect(await everythingIn(index)).toContain('Secret')
    const seen = await withScope(outsider, () => everythingIn(index))
    expect(seen).toContain('bands.csv')
    expect(seen).not.toMatch(/Secret|pay\.csv|link\.csv/)
  }
  const documents = await withScope(outsider, listDocuments)
  expect(documents.map(({ path }) => path)).toEqual(['hr/public/bands.csv', 'open/notes.txt'])
})

it('keeps it from the table tool, whatever its directory', async () => {
  const root = project()
  const elsewhere = join(temporaryFolder(), 'tables')
  symlinkSync(join(root, 'data/hr'), elsewhere)
  for (const directory of [undefined, '.', 'data/hr', elsewhere]) {
    const files = await withScope(outsider, () => listTableFiles(directory))
    expect(files.map(({ metadata }) => metadata.file_name)).toEqual(['bands.csv'])
  }
})

it.each([
  ['filters in one search', true],
  ['is searched further if it cannot filter', false],
])('a store %s', async (_, filters) => {
  const vectorStore = new EmbeddedVectorStore()
  const closed = Array.from({ length: 100 }, (_, number) => ({
    text: 'salary',
    metadata: { file_path: `data/hr/${number}` },
  }))
  const index = await VectorStoreIndex.fromDocuments(
    [...closed, { text: 'An open salary scale' }],
    { vectorStore },
  )
  const search = vectorStore.search.bind(vectorStore)
  const spy = vi
    .spyOn(vectorStore, 'search')
    .mockImplementation((query) => search(filters ? query : { ...query, access: undefined }))
  const hits = await withScope(outsider, () => index.asRetriever().retrieve('salary'))
  expect(hits.map(({ node }) => node.text)).toEqual(['An open salary scale'])
  expect(spy).toHaveBeenCalledTimes(filters ? 1 : 4)
})
