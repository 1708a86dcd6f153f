import { expect, test } from 'vitest'
import type { UIMessage } from '../../../lib/protocol/message.ts'
import { partsAsking } from '../../../lib/protocol/record.ts'
import { questionsByMessage, replyTo } from './questions.ts'

const [seats, meal] = [
  { id: 'a.1', type: 'data-ask' },
  { id: 'a.2', type: 'data-ask' },
]
const answer = (id: string, ...questions: (typeof seats)[]): UIMessage => ({
  id,
  role: 'assistant',
  parts: [],
  metadata: { questions },
})
const reply: UIMessage = { id: 'reply', role: 'user', parts: [replyTo(meal, false)] }

test('a question belongs to the answer that first asked it', () => {
  const byMessage = questionsByMessage([answer('a', seats, meal), reply, answer('b', seats)])
  expect(byMessage.get('a')).toEqual([seats, { ...meal, reply: { data: false } }])
  expect(byMessage.get('b')).toEqual([])
})

test('a reply does not count before the server has taken it', () => {
  expect(questionsByMessage([answer('a', meal), reply]).get('a')).toEqual([meal])
})

test('questions without part ids are the last parts of their type, in order', () => {
  const parts = ['progress', 'seats', 'meal'].map((data) => ({ type: 'data-ask', data }))
  const asking = partsAsking([...parts, { type: 'data-artifact', data: '' }], [seats, meal])
  expect(parts.map((part) => asking.get(part))).toEqual([undefined, seats, meal])
})
