import { equal, ok } from 'node:assert/strict'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { estimateTokens } from '../../llm/window/tokens.ts'
import { Document } from '../document.ts'
import { SentenceSplitter } from './sentence-splitter.ts'

const byWord = { encode: (text: string) => (text.match(/\S+/g) ?? []).map(() => 0) }
const split = (text: string, chunkSize: number, chunkOverlap = 0): string[] =>
  new SentenceSplitter({ chunkSize, chunkOverlap, tokenizer: byWord }).splitText(text)

test('chunks end between sentences, and not after titles, initials or decimals', () => {
  expect(split('It is late. Ask Dr. J. Doe for 3.5 kg. "Why?" Nobody knows.', 7)).toEqual([
    'It is late.',
    'Ask Dr. J. Doe for 3.5 kg.',
    '"Why?" Nobody knows.',
  ])
})

test('Chinese and Japanese are cut at their own full stops', () => {
  const chunks = new SentenceSplitter({ chunkSize: 16, chunkOverlap: 0 }).splitText(
    '今天天气很好。「明日は雨ですか？」我们去公园吧！',
  )
  expect(chunks).toEqual(['今天天气很好。', '「明日は雨ですか？」', '我们去公园吧！'])
})

test('the overlap repeats whole sentences', () => {
  expect(split('One a. Two b. Three c. Four d.', 4, 2)).toEqual([
    'One a. Two b.',
    'Two b. Three c.',
    'Three c. Four d.',
  ])
})

test('an unclosed bracket and 3,000 emoji give bounded chunks of whole emoji', () => {
  const text = `(${'👩‍🔬'.repeat(3000)}`
  const chunks = new SentenceSplitter({ chunkSize: 64, chunkOverlap: 0 }).splitText(text)
  expect(chunks.join('')).toBe(text)
  for (const chunk of chunks) {
    expect(chunk).toMatch(/^\(?(👩‍🔬)+$/u)
    expect(estimateTokens(chunk)).toBeLessThanOrEqual(64)
  }
})

test('any text is covered, in order, by bounded, well-formed, verbatim chunks', () => {
  const piece = fc.oneof(
    fc.constantFrom('. ', '。', '\n', '\n\n', ' ', ', ', '(', 'Word', '\u0301'.repeat(150), '😀'),
    fc.string({ unit: 'binary' }),
    fc.lorem({ mode: 'sentences' }),
  )
  const texts = fc.array(piece, { maxLength: 60, size: 'max' }).map((pieces) => pieces.join(''))
  fc.assert(
    fc.property(texts, fc.integer({ min: 4, max: 120 }), fc.nat(99), (text, chunkSize, percent) => {
      const splitter = new SentenceSplitter({
        chunkSize,
        chunkOverlap: Math.floor((chunkSize * percent) / 100),
      })
      let covered = 0
      for (const node of splitter.getNodesFromDocuments([new Document({ text })])) {
        // For so many chunks, `expect` would take most of the time.
        equal(node.text, text.slice(node.startCharIdx, node.endCharIdx))
        ok(node.text.isWellFormed() && node.text.trim() !== '', 'blank or ill-formed')
        ok(estimateTokens(node.text) <= chunkSize, 'too long')
        equal(text.slice(covered, node.startCharIdx).trim(), '')
        ok(node.endCharIdx > covered, 'nothing new')
        covered = node.endCharIdx ?? 0
      }
      expect(text.slice(covered).trim()).toBe('')
    }),
    { seed: 20_240_305, numRuns: 200 },
  )
})

test.each(['A word. ', 'x', '. ', ' ', '語', '.'])(
  'each character of a long run of %j is counted only a few times',
  (unit) => {
    const text = `a${unit.repeat(50_000)}z`
    let counted = 0
    const encode = ({ length }: string): number[] => {
      counted += length
      return new Array(Math.ceil(length / 4))
    }
    new SentenceSplitter({ tokenizer: { encode } }).splitText(text)
    expect(counted).toBeLessThan(text.length * 3)
  },
)

test('nodes inherit from their document, and keep their ids from one run to the next', () => {
  const document = new Document({
    id_: 'policy',
    text: 'Same words. '.repeat(50),
    metadata: { url: '/a' },
    excludedEmbedMetadataKeys: ['url'],
  })
  const splitter = new SentenceSplitter({ chunkSize: 20 })
  const nodes = splitter.getNodesFromDocuments([document])
  expect(nodes[1]).toMatchObject({
    sourceId: 'policy',
    metadata: { url: '/a' },
    excludedEmbedMetadataKeys: ['url'],
  })
  expect(new Set(nodes.map(({ id_ }) => id_)).size).toBe(nodes.length)
  expect(splitter.getNodesFromDocuments([document])).toEqual(nodes)
})

test('a row that is longer than a chunk is cut apart from the other rows', () => {
  const text = `Title\nnote: a\nnote: ${'long words '.repeat(5)}\nnote: c`
  const nodes = new SentenceSplitter({ chunkSize: 8, tokenizer: byWord }).getNodesFromDocuments([
    { text, metadata: { row_start: 1, row_end: 3 } },
  ])
  expect(nodes.map(({ metadata }) => [metadata.row_start, metadata.row_end].join('-'))).toEqual([
    '1-1',
    '2-2',
    '2-2',
    '3-3',
  ])
})

test('sizes that cannot work are refused', () => {
  expect(() => new SentenceSplitter({ chunkSize: 0 })).toThrow(/chunkSize/)
  expect(() => new SentenceSplitter({ chunkSize: 10, chunkOverlap: 10 })).toThrow(/chunkOverlap/)
})
