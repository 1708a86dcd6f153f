import { expect, it } from 'vitest'
import { applyPatches } from './patch.ts'

it.each([
  [
    'a b c',
    [
      { find: 'c', replace: 'a' },
      { find: 'a', replace: '$&' },
    ],
    '$& b a',
  ],
  ['x, x and x', [{ find: 'x', replace: 'xx', all: true }], 'xx, xx and xx'],
  ['It’s “5\u00a0€” –\nok', [{ find: `It's "5 €" - ok`, replace: 'Fine' }], 'Fine'],
  [`"a" and “a”`, [{ find: '"a"', replace: 'b' }], 'b and “a”'],
])('patches %j', (text, patches, result) => {
  expect(applyPatches(text, patches)).toBe(result)
})

it.each([
  ['a cat', [{ find: 'a', replace: '' }], 'Edit 1: "a" is in the text more than once'],
  ['aaa', [{ find: 'aa', replace: '' }], 'more than once'],
  [
    'a cat',
    [
      { find: 'cat', replace: 'x' },
      { find: 'Dog', replace: '' },
    ],
    'Edit 2: "Dog" is not in',
  ],
  [
    'a cat',
    [
      { find: 'a c', replace: '' },
      { find: 'cat', replace: '' },
    ],
    'Edit 2: It overlaps',
  ],
])('refuses patches that do not fit %j', (text, patches, problem) => {
  expect(() => applyPatches(text, patches)).toThrow(problem)
})
