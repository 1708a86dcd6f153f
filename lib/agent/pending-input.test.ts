import { expect, test } from 'vitest'
import { withScope } from '../core/scope.ts'
import type { ChatMessage } from '../llm/types.ts'
import { withPendingInput } from './pending-input.ts'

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

const completed = (messages: ChatMessage[]) =>
  withScope({ input: { userInput: 'Now', chatHistory: [unanswered] } }, () =>
    withPendingInput(messages),
  )

test.each([
  ['nothing', [], [question]],
  ['a round of tools', [call, result], [question, call, result]],
  ['a question of its own', [reworded], [reworded]],
])('completes a history to which a workflow has added %s', (_, added, expected) => {
  expect(completed([unanswered, ...added])).toEqual([unanswered, ...expected])
})

test('leaves any other conversation alone', () => {
  expect(completed([reworded])).toEqual([reworded])
  expect(withPendingInput([unanswered])).toEqual([unanswered])
})
