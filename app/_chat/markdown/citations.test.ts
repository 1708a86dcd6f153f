import { expect, test } from 'vitest'
import { toSourceNode } from '../sources/source-nodes.ts'
import { citedIds } from './citations.ts'
import { numberedText } from './numbered-text.ts'

test('lists cited ids once, in order, and none from code', () => {
  const text = '[citation:b] `[citation:x]`\n\n```\n[citation:y]\n```\n[citation:a][citation:b]'
  expect(citedIds(text)).toEqual(['b', 'a'])
})

test('numbers every spelling in copied text, and leaves maths as it was written', () => {
  const sources = ['a', 'b'].map((id) => toSourceNode({ id, fileName: `${id}.md` }))
  const text = '$$ x\n- 1 $$【citation:a】 and [citation:b, a] (citation: Smith)'
  expect(numberedText(text, sources).split('\n\n')[0]).toBe(
    '$$ x\n- 1 $$ [1] and [2] [1] (citation: Smith)',
  )
})

test('gives copied text numbers and a list of sources', () => {
  const source = toSourceNode({ id: 'a', fileName: 'a.pdf', metadata: { page_number: 2 } })
  expect(numberedText('Yes [citation:a] [citation:x]. `[citation:a]`', [source])).toBe(
    'Yes [1]. `[citation:a]`\n\nSources:\n\n1. a.pdf, Page 2',
  )
})
