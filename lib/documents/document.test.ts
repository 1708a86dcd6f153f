import { expect, test } from 'vitest'
import { codecs } from '../core/codec.ts'
import { Document, MetadataMode, TextNode } from './document.ts'

const init = {
  text: 'Thirty days.',
  metadata: { id: 7, tags: ['a'], url: '/returns' },
  excludedEmbedMetadataKeys: ['id', 'url'],
  excludedLlmMetadataKeys: ['tags'],
}

test('each mode sees only its own metadata', () => {
  const document = new Document(init)
  expect(document.getContent()).toBe('Thirty days.')
  expect(document.getContent(MetadataMode.EMBED)).toBe('tags: ["a"]\n\nThirty days.')
  expect(document.getContent(MetadataMode.LLM)).toBe('id: 7\nurl: /returns\n\nThirty days.')
  expect(document.getMetadataStr(MetadataMode.ALL).split('\n')).toHaveLength(3)
})

test.each([Document, TextNode])('a snapshot restores a $name as what it was', (NodeClass) => {
  const node = new NodeClass({ ...init, sourceId: 'source' })
  const [codec, ...others] = [...codecs.values()].filter((each) => each.matches(node))
  expect(others).toEqual([])
  expect(codec?.decode(structuredClone(codec.encode(node)))).toStrictEqual(node)
})

test('text that is not a string is refused', () => {
  expect(() => new Document({ text: 5 as never })).toThrow(/string/)
  expect(() => new Document('hello' as never)).toThrow(/string/)
})
