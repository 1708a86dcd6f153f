import { join } from 'node:path'
import { expect, test } from 'vitest'
import { temporaryFolder } from '../../../test/temporary-folder.ts'
import { estimateTokens } from '../../llm/window/tokens.ts'
import { passageOf, passagesOfLong } from './passages.ts'
import { readDocuments, readNodes } from '../read-file.ts'
import { SentenceSplitter } from './sentence-splitter.ts'
import { spansWithHeaders } from './table-spans.ts'

const options = { size: 60, overlap: 12, countTokens: estimateTokens }
const many = (length: number, line: (at: number) => string): string =>
  Array.from({ length }, (_, at) => line(at)).join('')
const inWindows = (text: string) => [...passagesOfLong(text.match(/[^]{1,97}/gu), options, 1500)]

const prose = many(
  400,
  (at) => `Plot ${at} has ${'many '.repeat(at % 7)}beans.${at % 9 ? ' ' : '\n\n'}`,
)
const table = `| plant | height |\n|---|---|\n${many(600, (at) => `| plant${at} | ${at} |\n`)}`

test.each(
  Object.entries({
    prose,
    'a log': many(500, (at) => `12:${at} request ${at} served\n`),
    'one word': 'x'.repeat(9000),
    Chinese: many(900, (at) => `第${at}块地种了豆子。`),
    'words far apart': `Start.${' '.repeat(9000)}End.`,
  }),
)('%s is cut in windows as it is cut whole', (_, text) => {
  const whole = text.trimEnd()
  expect(inWindows(`\n\n${text} \n`)).toEqual(
    spansWithHeaders(whole, options).map((span) => passageOf(whole, span)),
  )
})

test('a table that runs through windows keeps its header, and every row once', () => {
  const text = `${prose}\n\n${table}\n${prose}`
  const passages = inWindows(text)
  let covered = 0
  for (const passage of passages) {
    expect(passage.text.endsWith(text.slice(passage.start, passage.end))).toBe(true)
    expect(text.slice(covered, passage.start).trim()).toBe('')
    if (/plant\d/.test(passage.text)) expect(passage.text).toContain('| plant | height |\n')
    covered = passage.end
  }
  expect(covered).toBe(text.trimEnd().length)
  expect(passages.flatMap(({ text }) => text.match(/plant\d+/g) ?? [])).toEqual(
    table.match(/plant\d+/g),
  )
})

test('passages come before the rest of the text is read', () => {
  function* endless(): Generator<string> {
    for (;;) yield prose
  }
  const [first] = passagesOfLong(endless(), options, 1500)
  expect(first.text).toMatch(/^Plot 0/)
})

test('a long text file gives the nodes that its document does', async () => {
  const path = join(temporaryFolder({ 'a.txt': `\r\n  ${prose.repeat(50)}` }), 'a.txt')
  const metadata = { file_name: 'a.txt' }
  const nodes = []
  await readNodes(path, { metadata, onNode: (node) => nodes.push(node) })
  expect(nodes.at(-1).endCharIdx).toBeGreaterThan(600_000)
  expect(nodes).toEqual(
    new SentenceSplitter().getNodesFromDocuments(await readDocuments(path, { metadata })),
  )
})
