import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { ChatMessage } from '../types.ts'
import { inPlainTurns, repaired } from './conversation.ts'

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

const user = (content: string): ChatMessage => ({ role: 'user', content })
const assistant = (content: string): ChatMessage => ({ role: 'assistant', content })

test('a late result moves next to its call, and a second one is dropped', () => {
  const turns = repaired([call('a'), user('Well?'), result('a', 'first'), result('a', 'second')])
  expect(turns).toEqual([
    call('a'),
    result('a', 'first'),
    assistant(expect.any(String)),
    user('Well?'),
  ])
})

test('a result whose call is gone becomes plain text', () => {
  expect(repaired([result('a', '7')])).toEqual([user('A tool returned: 7')])
})

test('repeated ids become distinct and keep their own results', () => {
  const turns = repaired([
    call('a', 'a'),
    result('a', '1'),
    result('a', '2'),
    call('a'),
    result('a', '3'),
  ])
  const ids = turns.flatMap(({ options }) => options?.toolCall ?? []).map(({ id }) => id)
  expect(new Set(ids).size).toBe(3)
  expect(turns.filter(({ role }) => role === 'user')).toEqual(
    ids.map((id, index) => result(id, String(index + 1))),
  )
})

test('messages around an answer that never came become one turn', () => {
  expect(repaired([user('One'), assistant(' '), user('Two')])).toEqual([user('One\n\nTwo')])
})

const conversations = fc.array(
  fc.constantFrom<ChatMessage>(
    user('u'),
    assistant('a'),
    assistant(''),
    { role: 'system', content: 's' },
    { role: 'user', content: [{ type: 'image_url', image_url: { url: 'i' } }] },
    call('a'),
    call('a', 'b'),
    result('a', 'r'),
    result('b', 'r'),
  ),
)
const letterOf = ({ role, options }: ChatMessage): string =>
  options?.toolResult ? 'r' : options?.toolCall ? 'c'.repeat(options.toolCall.length) : role[0]!

test('any conversation comes out taking turns, with a result for each call', () => {
  const property = fc.property(conversations, (messages) => {
    const before = structuredClone(messages)
    const shape = repaired(messages).map(letterOf).join('')
    expect(shape).not.toMatch(/uu|aa|ac|ru/)
    expect(shape.replace(/ccrr|cr/g, '')).not.toMatch(/[cr]/)
    expect(inPlainTurns(repaired(messages)).map(letterOf).join('')).toMatch(/^(ua)*u?$/)
    expect(messages).toEqual(before)
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})
