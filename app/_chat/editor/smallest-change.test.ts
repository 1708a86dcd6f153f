import fc from 'fast-check'
import { expect, it } from 'vitest'
import { smallestChange } from './smallest-change.ts'

it('touches only the end of a text that has grown', () => {
  expect(smallestChange('aaa', 'aaaab')).toEqual({ from: 3, to: 3, insert: 'ab' })
})

it('turns any text into any other', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n') })
  fc.assert(
    fc.property(text, text, (before, after) => {
      const { from, to, insert } = smallestChange(before, after)
      expect(from).toBeLessThanOrEqual(to)
      expect(before.slice(0, from) + insert + before.slice(to)).toBe(after)
    }),
  )
})
