import { expect, test } from 'vitest'
import type { ChatMessage } from '../types.ts'
import { toWireMessages } from '../openai/wire-messages.ts'

const call = (...ids: string[]): ChatMessage => ({
  role: 'assistant',
  content: '',
  options: { toolCall: ids.map((id) => ({ id, name: 'look', input: {} })) },
})
const result = (id: string, content: string): ChatMessage => ({
  role: 'user',
  content,
  options: { toolResult: { id, result: content, isError: false } },
})

test('a late result moves next to its call, and a second one is dropped', () => {
  const wire = toWireMessages([
    call('a'),
    { role: 'user', content: 'Well?' },
    result('a', 'first'),
    result('a', 'second'),
  ])
  expect(wire).toMatchObject([{ role: 'assistant' }, { content: 'first' }, { content: 'Well?' }])
})

test('a result whose call is gone becomes plain text', () => {
  expect(toWireMessages([result('a', '7')])).toEqual([
    { role: 'user', content: 'A tool returned: 7' },
  ])
})

test('repeated ids become distinct and keep their own results', () => {
  const turns = [call('a', 'a'), result('a', '1'), result('a', '2'), call('a'), result('a', '3')]
  const wire = toWireMessages(turns)
  const ids = wire
    .flatMap((each) => ('tool_calls' in each && each.tool_calls) || [])
    .map((c) => c.id)
  expect(new Set(ids).size).toBe(3)
  expect(wire.filter(({ role }) => role === 'tool')).toMatchObject(
    ids.map((id, index) => ({ tool_call_id: id, content: String(index + 1) })),
  )
})
