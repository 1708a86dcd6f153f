import { countTokens } from 'gpt-tokenizer'
import { expect, test } from 'vitest'
import { estimateMessageTokens, estimateTokens } from './tokens.ts'

test.each([
  'A young llama is called a cria, and it can stand within an hour of its birth.',
  'const total = items.reduce((sum, { price }) => sum + price, 0)',
  '{"id":48213,"at":"2024-03-09T10:15:00Z","tags":["a","b"]}',
  'Молодая лама может стоять уже через час после рождения.',
  '小羊驼出生后一小时内就能站起来。',
])('the estimate is at least the true count, and under three times it: %s', (text) => {
  expect(estimateTokens(text)).toBeGreaterThanOrEqual(countTokens(text))
  expect(estimateTokens(text)).toBeLessThan(countTokens(text) * 3)
})

test('counts a long message again once its text has changed', () => {
  const message = { role: 'user' as const, content: 'word '.repeat(1000) }
  const before = estimateMessageTokens([message])
  message.content = '字'.repeat(5000)
  expect(estimateMessageTokens([message])).toBe(estimateMessageTokens([{ ...message }]))
  expect(estimateMessageTokens([message])).toBeGreaterThan(before)
})
