import { expect, it } from 'vitest'
import { toSourceNode } from '../sources/source-nodes.ts'
import { sourceKind } from './source-kind.ts'

it.each([
  ['/api/files/data/%E4%BA%88%E7%AE%97%20%232.v1.PDF', '', 'pdf'],
  ['/api/files/data/a/notes.md?v=2', '', 'prose'],
  ['/api/files/output/uploads/7', 'prices.csv', 'monospaced'],
  ['/api/files/data/slides.pptx', '', 'read'],
  ['/api/files/data/scan.png', '', 'other'],
  ['https://example.com/api/files/data/a.pdf', '', 'other'],
  ['//example.com/api/files/data/a.pdf', '', 'other'],
  ['//example.com/../../api/files/data/a.pdf', '', 'other'],
  ['/api/files/../chats/a.json', '', 'other'],
  ['', 'a.pdf', 'other'],
])('shows %j (%j) as %s', (url, fileName, kind) => {
  expect(sourceKind(toSourceNode({ id: 'n', url, fileName }))).toBe(kind)
})
