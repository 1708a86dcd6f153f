import { expect, test } from 'vitest'
import type { ChatMessage } from '../llm/types.ts'
import { notePendingInput, withPendingInput } from './pending-input.ts'

const unanswered: ChatMessage = { role: 'user', content: 'Earlier' }
const question: ChatMessage = { role: 'user', content: 'Now' }
const reworded: ChatMessage = { role: 'user', content: 'Reworded' }
const call: ChatMessage = {
  role: 'assistant',
  content: '',
  options: { toolCall: [{ id: 'c', name: 'f', input: {} }] },
}
const result: ChatMessage = {
  role: 'user',
  content: '1',
  options: { toolResult: { id: 'c', result: '1', isError: false } },
}

test.each([
  ['nothing', [], [question]],
  ['a round of tools', [call, result], [question, call, result]],
  ['a question of its own', [reworded], [reworded]],
])('completes a history to which a workflow has added %s', (_, added, expected) => {
  const history = [unanswered]
  notePendingInput(history, 'Now')
  history.push(...added)
  expect(withPendingInput(history)).toEqual([unanswered, ...expected])
})

test('leaves any other array alone', () => {
  const history = [unanswered]
  notePendingInput(history, 'Now')
  expect(withPendingInput([...history])).toEqual([unanswered])
})
