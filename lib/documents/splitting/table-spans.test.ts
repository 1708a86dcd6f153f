import fc from 'fast-check'
import { expect, test } from 'vitest'
import { estimateTokens } from '../../llm/window/tokens.ts'
import { parse } from '../fixtures/parse.ts'
import { SentenceSplitter } from './sentence-splitter.ts'

const rows = Array.from({ length: 200 }, (_, at) => [`plant${at}`, at, 300 - at])
const html = (header: unknown[], body = rows) =>
  `<p>Intro.<table><tr><th>${header.join('<th>')}${body.map((row) => `<tr><td>${row.join('<td>')}`).join('')}</table><p>Outro.`
const markdown = `Intro.\n| plant | height | gap |\n|---|--:|---|\n${rows.map((row) => `| ${row.join(' | ')} |`).join('\n')}\n\nOutro.`

test.each([
  ['a.html', html(['plant', 'height', 'gap']), 'plant | height | gap\n'],
  ['numbers.html', html(['plant', 10, 25]), 'plant | 10 | 25\n--- | --- | ---\n'],
  ['a.md', markdown, '| plant | height | gap |\n|---|--:|---|\n'],
])('every chunk of the table in %s names its columns', async (name, content, header) => {
  const [section] = await parse(name, content)
  const nodes = new SentenceSplitter({ chunkSize: 200 }).getNodesFromDocuments([section])
  expect(nodes.length).toBeGreaterThan(5)
  expect(nodes[0].text).toMatch(/^Intro/)
  for (const [index, { text, startCharIdx, endCharIdx }] of nodes.entries()) {
    if (/plant\d/.test(text))
      expect(text).toBe((index > 0 ? header : '') + section.text.slice(startCharIdx, endCharIdx))
  }
  expect(nodes.flatMap(({ text }) => text.match(/plant\d+/g) ?? [])).toEqual(
    rows.map(([plant]) => plant),
  )
})

test('a table too wide for its header to be repeated names the column of each cell', async () => {
  const header = Array.from({ length: 60 }, (_, at) => `measure ${at}`)
  const [{ text }] = await parse('a.html', html(header, [header.map((_, at) => at)]))
  expect(text).toContain('measure 58: 58 | measure 59: 59')
})

test('a first row of data is not repeated', () => {
  const chunks = new SentenceSplitter({ chunkSize: 100 }).splitText(
    rows.map((row) => row.join(' | ')).join('\n'),
  )
  expect(chunks.filter((chunk) => chunk.includes('plant0 '))).toHaveLength(1)
})

test('any mix of prose and tables is covered, in order, by bounded chunks', () => {
  const piece = fc.constantFrom(
    '\n\nname | note\n',
    'tea | 3\n',
    'cake | a long note. It goes on\n',
    '--- | ---\n',
    '\n',
    'Some prose. ',
    '|',
  )
  const texts = fc.array(piece, { maxLength: 60, size: 'max' }).map((pieces) => pieces.join(''))
  const property = fc.property(texts, fc.integer({ min: 4, max: 60 }), (text, chunkSize) => {
    let covered = 0
    for (const node of new SentenceSplitter({ chunkSize }).getNodesFromDocuments([{ text }])) {
      const isSound =
        node.text.endsWith(text.slice(node.startCharIdx, node.endCharIdx)) &&
        estimateTokens(node.text) <= chunkSize &&
        text.slice(covered, node.startCharIdx).trim() === '' &&
        node.endCharIdx > covered
      if (!isSound) return false
      covered = node.endCharIdx
    }
    return text.slice(covered).trim() === ''
  })
  fc.assert(property, { seed: 3, numRuns: 500 })
})
