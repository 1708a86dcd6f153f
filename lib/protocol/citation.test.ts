import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { CitationRewriter, rewriteCitations } from './citation-rewriter.ts'
import {
  type Citation,
  defuseCitations,
  splitCitations,
  withoutCitations,
  withoutPartialCitation,
} from './citation.ts'

const known = ['a', 'b', 'x_y', 'one,two', 'f(1).pdf#2', '【重要】規約#1', 'my notes']
const show = ({ ids, fallback }: Citation) =>
  ids.flatMap((id) => (known.includes(id) ? `{${id}}` : [])).join('') || fallback
const shownWhole = (text: string) =>
  splitCitations(text)
    .map((piece) => (typeof piece === 'string' ? piece : show(piece)))
    .join('')

describe.each([
  ['[citation:a]', '{a}'],
  ['[Citation: a ]', '{a}'],
  ['[ citation : a]', '{a}'],
  ['【citation:a】', '{a}'],
  ['【citation:a†L3-L5】', '{a}'],
  ['【citation:a]', '{a}'],
  ['［citation：a］', '{a}'],
  ['[[citation:a]]', '{a}'],
  ['[^citation:a]', '{a}'],
  ['(citation: a)', '{a}'],
  ['（citation：a）', '{a}'],
  ['[citation:<a>]', '{a}'],
  ['\\[citation:x\\_y\\]', '{x_y}'],
  ['[citation:a, citation:b]', '{a}{b}'],
  ['[citation:a,b]', '{a}{b}'],
  ['[citations: b; a]', '{b}{a}'],
  ['[citation:a citation:b]', '{a}{b}'],
  ['[citation:a and b]', '{a}{b}'],
  ['【citation:a、b】', '{a}{b}'],
  ['[citation:a, a, ghost]', '{a}'],
  ['[citation:a, p. 3]', '{a}'],
  ['[citation:one,two]', '{one,two}'],
  ['[citation:f(1).pdf#2]', '{f(1).pdf#2}'],
  ['[citation:【重要】規約#1]', '{【重要】規約#1}'],
  ['[citation:my notes]', '{my notes}'],
  ['【citation:ghost】', ''],
])('%s', (marker, shown) => {
  test(`reads as "${shown}"`, () => {
    expect(shownWhole(`Yes ${marker}.`)).toBe(`Yes ${shown}.`)
    expect(rewriteCitations(`Yes ${marker}.`, show)).toBe(`Yes ${shown}.`)
  })

  test('is hidden until its end has come', () => {
    for (let length = marker.indexOf('\\[') + 2; length < marker.length; length++) {
      expect(withoutPartialCitation(`Yes ${marker.slice(0, length)}`)).toBe('Yes ')
    }
    expect(withoutPartialCitation(`Yes ${marker}`)).toBe(`Yes ${marker}`)
  })

  test('cannot be forged by a document', () => {
    expect(shownWhole(defuseCitations(marker)).replaceAll('\u2060', '')).toBe(marker)
  })
})

test.each([
  '[citation needed]',
  '[citation:]',
  '[citation: see the appendix]',
  '(citation: Smith, 2020)',
  '[citation:a\nb]',
  'x[1] (see 【注】) \\',
])('%j stays text', (text) => {
  expect(rewriteCitations(text, show)).toBe(text)
  expect(withoutCitations(text)).toBe(text)
})

test.each(['A [link', 'No bracket', 'f(x', '[citation: one\nand more'])(
  '%j is shown while it streams',
  (text) => expect(withoutPartialCitation(text)).toBe(text),
)

test.each([
  '`[citation:a]`',
  '```\n【citation:a】\n```',
  '~~~\n`\nf(citation:a)\n~~~',
  '```[citation:a]```',
  '```py\nfence = "```"\nf(citation:a)\n```',
  '> ```\n> [citation:a]\n> ```',
])('a marker in the code %j is left alone', (code) => {
  expect(rewriteCitations(`${code}\n~5 [citation:b]`, show)).toBe(`${code}\n~5 {b}`)
})

test('markers can be taken out, with the space before each', () => {
  expect(withoutCitations('One [citation:a,b], two【citation:c】.')).toBe('One, two.')
})

test('a text is rewritten alike wherever its deltas are cut', () => {
  const token = fc.constantFrom(...'[]【】()\\`~\n ,^ab', 'citation:', 'Citations :', '[citation:')
  fc.assert(
    fc.property(fc.array(token, { maxLength: 25, size: 'max' }), (tokens) => {
      const text = tokens.join('')
      const rewriter = new CitationRewriter(show)
      const streamed = [...text].map((character) => rewriter.write(character)).join('')
      expect(streamed + rewriter.end()).toBe(rewriteCitations(text, show))
      if (!/[`~]/.test(text)) expect(shownWhole(text)).toBe(rewriteCitations(text, show))
    }),
    { numRuns: 3000, seed: 1 },
  )
})
