import { expect, test } from 'vitest'
import { toSourceNode } from '../sources/source-nodes.ts'
import { citedIds, withoutPartialCitation } from './citations.ts'
import { numberedText } from './numbered-text.ts'

test('lists cited ids once, in order, and none from code', () => {
  const text = '[citation:b] `[citation:x]`\n\n```\n[citation:y]\n```\n[citation:a][citation:b]'
  expect(citedIds(text)).toEqual(['b', 'a'])
})

test.each([
  ['Yes [', 'Yes '],
  ['Yes [cita', 'Yes '],
  ['Yes [citation:3f', 'Yes '],
  ['Yes [citation:3f]', 'Yes [citation:3f]'],
  ['A [link', 'A [link'],
  ['No bracket', 'No bracket'],
])('shows %j as %j while it streams', (text, shown) => {
  expect(withoutPartialCitation(text)).toBe(shown)
})

test('gives copied text numbers and a list of sources', () => {
  const source = toSourceNode({ id: 'a', fileName: 'a.pdf', metadata: { page_number: 2 } })
  expect(numberedText('Yes [citation:a] [citation:x]. `[citation:a]`', [source])).toBe(
    'Yes [1]. `[citation:a]`\n\nSources:\n\n1. a.pdf, Page 2',
  )
})
