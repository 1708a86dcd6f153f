import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ThinkFilter } from './think-filter.ts'

test.each([
  ['<think>a < b</think>\n\nYes', 'Yes'],
  ['One <think>hm</think>two', 'One two'],
  ['<think>cut off', ''],
  ['The <think> tag holds reasoning.', 'The <think> tag holds reasoning.'],
  ['Write `<think>` and `</think>`.', 'Write `<think>` and `</think>`.'],
  ['```\n<think>x</think>\n```', '```\n<think>x</think>\n```'],
  ['Two and two.</think>\n\nFour', 'Four'],
  ['</think>Four', 'Four'],
  ['Close it with `</think>`.', 'Close it with `</think>`.'],
  ['1 < 2 and <thin', '1 < 2 and <thin'],
])('%j shows as %j however it is split', (text, shown) => {
  const cuts = fc.array(fc.nat(text.length)).map((each) => [0, ...each.sort((a, b) => a - b)])
  fc.assert(
    fc.property(cuts, (starts) => {
      const filter = new ThinkFilter()
      const answer = starts.reduce((before, start, index) => {
        const piece = filter.push(text.slice(start, starts[index + 1]))
        return filter.takeRetraction() ? piece : before + piece
      }, '')
      expect(answer + filter.flush()).toBe(shown)
    }),
    { seed: 1 },
  )
})

test('a closing tag that the conversation is about stays in its sentence', () => {
  const text = 'The tag </think> ends reasoning.'
  expect(new ThinkFilter({ isTopic: () => true }).push(text)).toBe(text)
})
