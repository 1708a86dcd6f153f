import { expect, it } from 'vitest'
import { clip } from './clip.ts'

it.each([
  ['abc', 'abc'],
  ['abcd', 'abc…'],
  ['a😀b', 'a😀…'],
  ['ab😀', 'ab…'],
])('clips %s to %s', (text, clipped) => expect(clip(text, 3)).toBe(clipped))
