import fc from 'fast-check'
import { expect, it } from 'vitest'
import { applyChanges, changesBetween, mergeTexts } from './text-changes.ts'

const text = fc
  .array(fc.constantFrom('One.', ' Two!', ' ', '\n', '\r\n', '\n\n', '猫。', '😀', 'x = 1'))
  .map((pieces) => pieces.join(''))

it('finds changes that turn any text into any other', () => {
  fc.assert(
    fc.property(text, text, (before, after) => {
      expect(applyChanges(before, changesBetween(before, after))).toBe(after)
    }),
  )
})

it('merges with a side that changed nothing, or the same, without a conflict', () => {
  fc.assert(
    fc.property(text, text, (base, changed) => {
      const clean = { text: changed, merge: 'clean' }
      expect(mergeTexts(base, base, changed)).toEqual(clean)
      expect(mergeTexts(base, changed, base)).toEqual(clean)
      expect(mergeTexts(base, changed, changed)).toEqual(clean)
    }),
  )
})

it.each([
  ['A cat. A dog.', 'A lion. A dog.', 'A cat. A wolf.', 'A lion. A wolf.', 'clean'],
  ['猫。犬。', '虎。犬。', '猫。狼。', '虎。狼。', 'clean'],
  ['Hi.', 'Hi.\n\nP.S. One', 'Hello.', 'Hello.\n\nP.S. One', 'clean'],
  ['a\r\nb', 'a\r\nb\r\nc', 'a\r\nB', 'a\r\nB\r\nc', 'clean'],
  ['1. a', '2. a', '1. b', '1. b', 'conflict'],
  ['a\nb', 'a\nb\nc', 'a\nb\nd', 'a\nb\nc\nd', 'clean'],
  [
    'Pay 5. Soon. Bye.',
    'Pay 6. Soon. Ciao.',
    'Pay 7. Soon. Bye.',
    'Pay 7. Soon. Ciao.',
    'conflict',
  ],
  ['a\nb\nc', 'a\nB\nc', 'a\nc', 'a\nc', 'conflict'],
])('merges %j with %j and %j', (base, earlier, later, text, merge) => {
  expect(mergeTexts(base, earlier, later)).toEqual({ text, merge })
})

it('gives up on texts that have little in common, and calls that one change', () => {
  const lines = (word: string) => Array.from({ length: 5000 }, (_, n) => word + n).join('\n')
  expect(changesBetween(lines('a'), lines('b'))).toHaveLength(1)
})
