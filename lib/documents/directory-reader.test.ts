import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { temporaryFolder, temporaryProject } from '../../test/temporary-folder.ts'
import { oleFile } from './fixtures/archives.ts'
import { emlFile } from './fixtures/mail.ts'
import { latinText, pdfFile } from './fixtures/pdf.ts'
import {
  type DirectoryReaderOptions,
  Document,
  JSONReader,
  MetadataMode,
  registerReader,
  SentenceSplitter,
  setFileLimits,
  SimpleDirectoryReader,
} from './index.ts'
import { fileLimits } from './file-limits.ts'
import type { TextNode } from './document.ts'
import { readNodes, type ReadOptions } from './read-file.ts'

async function nodesOf(path: string, options?: ReadOptions): Promise<TextNode[]> {
  const nodes: TextNode[] = []
  await readNodes(path, { ...options, onNode: (node) => nodes.push(node) })
  return nodes
}

async function load(folder: string, options: DirectoryReaderOptions = {}) {
  const skipped: Record<string, string> = {}
  const reader = new SimpleDirectoryReader({
    onSkip: ({ file, code }) => (skipped[file] = code),
    ...options,
  })
  const documents = await reader.loadData(folder)
  return { documents, texts: documents.map(({ text }) => text), skipped }
}

test('each bad file gets its own reason, and the good one is read', async () => {
  const { texts, skipped } = await load(
    temporaryFolder({
      'scan.pdf': pdfFile([['0 0 100 100 re f']]),
      'locked.pdf': pdfFile([[latinText(72, 700, 'Secret')]], { password: 'sesame' }),
      'locked.xlsx': oleFile({ EncryptedPackage: 'x' }),
      'drawing.doc': oleFile({ VisioDocument: 'x' }),
      'renamed.docx': oleFile({ WordDocument: 'x' }),
      'cut.pdf': '%PDF-1.4 and no more',
      'cut.docx': 'PK\x03\x04 and no more',
      'blank.txt': ' \n',
      'big.txt': 'x'.repeat(5001),
      'GOOD.TXT': 'Good',
    }),
    { limits: { fileBytes: 5000 } },
  )
  expect(texts).toEqual(['Good'])
  expect(skipped).toEqual({
    'scan.pdf': 'no-text-layer',
    'locked.pdf': 'password-protected',
    'locked.xlsx': 'password-protected',
    'drawing.doc': 'unsupported-format',
    'renamed.docx': 'corrupt',
    'cut.pdf': 'corrupt',
    'cut.docx': 'corrupt',
    'blank.txt': 'no-text',
    'big.txt': 'too-large',
  })
})

test('what is left out of a file is reported with its name', async () => {
  const warnings = []
  const folder = temporaryFolder({ 'in/a.eml': emlFile('Hi', 'Body', { 'run.exe': 'MZ' }) })
  const { texts } = await load(folder, { onWarning: (warning) => warnings.push(warning) })
  expect(texts).toEqual([expect.stringContaining('Body')])
  expect(warnings).toMatchObject([{ file: 'in/a.eml', code: 'attachment-left-out' }])
})

test('files of one name in two folders are two documents', async () => {
  temporaryProject({ 'data/a/notes.md': 'Same', 'data/b/notes.md': 'Same' })
  const { documents } = await load('./data')
  expect(documents.map(({ metadata }) => metadata)).toEqual([
    { file_name: 'notes.md', file_path: 'data/a/notes.md' },
    { file_name: 'notes.md', file_path: 'data/b/notes.md' },
  ])
  expect(documents[0]?.id_).not.toBe(documents[1]?.id_)
})

test('a blank page keeps its number, and bookkeeping is not embedded', async () => {
  const file = pdfFile([[latinText(72, 700, 'One')], [], [latinText(72, 700, 'Three')]])
  const { documents } = await load(temporaryFolder({ '予算 50% #2.v1.PDF': file }))
  expect(documents.map(({ metadata }) => metadata.page_number)).toEqual([1, 3])
  expect(documents[1]?.getContent(MetadataMode.EMBED)).toBe('Three')
  expect(documents[1]?.getMetadataStr(MetadataMode.LLM)).toBe(
    'page_number: 3\nfile_name: 予算 50% #2.v1.PDF',
  )
})

test('hidden files, lock files and links that lead outside are not read, and loops end', async () => {
  const root = temporaryFolder({
    'data/a.txt': 'A',
    'data/.env': 'KEY',
    'data/.git/b.txt': 'B',
    'data/~$a.docx': 'lock',
    'data-private/c.txt': 'C',
  })
  const links = {
    'inside.txt': 'a.txt',
    'outside.txt': '../data-private/c.txt',
    outside: '../data-private',
    'env.txt': '.env',
    loop: '.',
    self: 'self',
  }
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, 'data', name))

  const { texts, skipped } = await load(join(root, 'data'))
  expect(texts).toEqual(['A', 'A'])
  expect(Object.keys(skipped).sort()).toEqual(['env.txt', 'outside', 'outside.txt', 'self'])
})

test('a folder that does not exist is an error that names it', async () => {
  await expect(load('no-such-folder')).rejects.toThrow(/no-such-folder does not exist/)
})

test('500 rows become chunks of whole rows, with column names and row ranges', async () => {
  const rows = Array.from(
    { length: 500 },
    (_, at) => `${at + 1},${at === 6 ? '"two\nlines"' : 'plain'}`,
  )
  const folder = temporaryFolder({ 'rows.csv': `Report\n\nid,note\n${rows.join('\n')}` })
  const fromDocuments = new SentenceSplitter().getNodesFromDocuments((await load(folder)).documents)

  for (const nodes of [fromDocuments, await nodesOf(join(folder, 'rows.csv'))]) {
    expect(nodes.length).toBeGreaterThan(5)
    let next = 1
    for (const { text, metadata } of nodes) {
      expect(metadata.row_start).toBe(next)
      for (const line of text.replace('Report\n', '').split('\n')) {
        expect(line).toBe(`id: ${next} | note: ${next++ === 7 ? 'two lines' : 'plain'}`)
      }
      expect(metadata.row_end).toBe(next - 1)
    }
    expect(next).toBe(501)
  }
})

test('an upload is read by the name that it was given', async () => {
  const path = join(temporaryFolder({ '8f3a': 'a;b\nx;y' }), '8f3a')
  const [node] = await nodesOf(path, { metadata: { file_name: 'Table.CSV', upload_id: '8f3a' } })
  expect(node?.getContent(MetadataMode.EMBED)).toBe('a: x | b: y')
})

test('a registered reader is used until it is removed, and its failures cost one file', async () => {
  const folder = temporaryFolder({ 'a.NOTE': 'first', 'b.note': 'bad' })
  const remove = registerReader('note', {
    loadDataAsContent(bytes) {
      if (String(bytes) === 'bad') throw new Error('no header')
      return [new Document({ text: `Note: ${bytes}`, metadata: { kind: 'note' } })]
    },
  })
  onTestFinished(remove)
  expect(await load(folder)).toMatchObject({
    texts: ['Note: first'],
    skipped: { 'b.note': 'corrupt' },
  })
  expect(await nodesOf(join(folder, 'a.NOTE'))).toMatchObject([{ metadata: { kind: 'note' } }])
  remove()
  expect((await load(folder)).skipped['a.NOTE']).toBe('unsupported-format')
})

test('readers given as options replace built-in ones, or take what is left', async () => {
  const folder = temporaryFolder({ 'a.txt': 'A', 'b.xyz': 'B', 'c.md': 'C' })
  const { texts } = await load(folder, {
    fileExtToReader: { txt: () => 'own' },
    defaultReader: () => 'rest',
  })
  expect(texts).toEqual(['own', 'rest', 'C'])
})

test('a custom reader that never answers is given up on', async () => {
  const options = {
    overrideReader: () => new Promise<never>(() => {}),
    limits: { parseTimeMs: 20 },
  }
  expect((await load(temporaryFolder({ 'a.txt': 'A' }), options)).skipped).toEqual({
    'a.txt': 'timeout',
  })
})

test('a custom reader is not waited for after a stop, however early that comes', async () => {
  const stop = new AbortController()
  const reading = nodesOf(join(temporaryFolder({ 'a.txt': 'A' }), 'a.txt'), {
    reader: () => new Promise<never>(() => {}),
    signal: stop.signal,
  })
  stop.abort('stop')
  await expect(reading).rejects.toBe('stop')
})

test('chosen JSON fields become the text, the metadata and the id', async () => {
  const record = { id: 'returns', body: { text: '30 days' }, category: 'shop', internal: 'x' }
  onTestFinished(
    registerReader(
      '.json',
      new JSONReader({ textFields: ['body.text'], metadataFields: ['category'], idField: 'id' }),
    ),
  )
  const { documents } = await load(temporaryFolder({ 'policies.json': JSON.stringify([record]) }))
  expect(documents).toMatchObject([{ id_: 'returns', metadata: { category: 'shop' } }])
  expect(documents[0]?.getContent(MetadataMode.EMBED)).toBe('body.text: 30 days')
})

test('limits can be set for the process, and bad ones are refused', async () => {
  const before = fileLimits()
  onTestFinished(() => setFileLimits(before))
  setFileLimits({ fileBytes: 2 })
  expect((await load(temporaryFolder({ 'a.txt': 'abc' }))).skipped).toEqual({
    'a.txt': 'too-large',
  })
  expect(() => setFileLimits({ fileBytes: -1 })).toThrow(/above 0/)
})
