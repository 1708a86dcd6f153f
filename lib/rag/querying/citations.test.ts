import { expect, test } from 'vitest'
import { TextNode } from '../../documents/index.ts'
import { citedNodes, dropUnknownCitations } from './citations.ts'

const nodes = ['a', 'b'].map((id_) => ({ node: new TextNode({ id_, text: id_ }) }))
const text = 'One【citation:b】, two [citation:ghost, citation:a,b], `f(citation:c)`.'

test('an engine gives every citation in the documented spelling', () => {
  expect(dropUnknownCitations(text, nodes)).toBe(
    'One[citation:b], two [citation:a][citation:b], `f(citation:c)`.',
  )
})

test('nodes count as cited in any spelling', () => {
  expect(citedNodes(text, nodes)).toEqual(nodes.toReversed())
})
