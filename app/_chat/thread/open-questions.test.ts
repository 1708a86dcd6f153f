import { expect, test } from 'vitest'
import type { AnswerStatus, MessagePart, UIMessage } from '../../../lib/protocol/message.ts'
import { openQuestionOf, waitsWithoutForm } from './open-questions.ts'

function answer(status: AnswerStatus, ...parts: MessagePart[]): UIMessage {
  return { id: status, role: 'assistant', parts, metadata: { runId: 'run', status } }
}

const question = { type: 'data-seats', data: {} }
const approval = { type: 'data-tool_approval', data: { status: 'pending' } }

test('finds the question of a waiting answer only', () => {
  expect(openQuestionOf(answer('waiting', question, { type: 'data-event' }))).toBe(question)
  expect(openQuestionOf(answer('completed', question))).toBeUndefined()
  expect(openQuestionOf(answer('waiting', question, approval))).toBeUndefined()
})

test('notices a question left open in an earlier message, unless something there takes it', () => {
  const after = (part: MessagePart) => [answer('completed', part), answer('waiting')]
  expect(waitsWithoutForm(after(question), () => false)).toBe(true)
  expect(waitsWithoutForm(after(question), (name) => name === 'seats')).toBe(false)
  expect(waitsWithoutForm(after(approval), () => false)).toBe(false)
})
