import fc from 'fast-check'
import { expect, test } from 'vitest'
import { createWorkflow, startEvent, stopEvent } from '../../workflow/index.ts'
import { ChatMemoryBuffer } from './chat-memory-buffer.ts'
import { extractText } from '../extract-text.ts'
import { estimateMessageTokens } from './tokens.ts'
import type { ChatMessage } from '../types.ts'

function turn(id: string, question: string, result: string): ChatMessage[] {
  return [
    { role: 'user', content: question },
    { role: 'assistant', content: '', options: { toolCall: [{ id, name: 'look', input: {} }] } },
    { role: 'user', content: result, options: { toolResult: { id, result, isError: false } } },
  ]
}

test('what is handed out fits, in whole turns, with the system message and the last result', () => {
  const text = fc.tuple(fc.constantFrom('word ', '😀', '語', '{"1":2}'), fc.nat(2000))
  const texts = text.map(([unit, count]) => unit.repeat(count))
  const turns = fc.array(fc.tuple(texts, texts), { minLength: 1, maxLength: 5 })
  fc.assert(
    fc.property(turns, fc.integer({ min: 300, max: 9000 }), (pairs, tokenLimit) => {
      const chatHistory = pairs.flatMap((pair, index) => turn(String(index), ...pair))
      const memory = new ChatMemoryBuffer({ tokenLimit, chatHistory })
      const fitted = memory.getMessages([{ role: 'system', content: 'Be brief.' }])
      expect(estimateMessageTokens(fitted)).toBeLessThanOrEqual(tokenLimit)
      expect(fitted[0]?.content).toBe('Be brief.')
      expect(fitted.length % 3).toBe(1)
      expect(fitted.at(-1)?.options?.toolResult?.id).toBe(String(pairs.length - 1))
      expect(fitted.every(({ content }) => extractText(content).isWellFormed())).toBe(true)
      expect(memory.getAllMessages()).toEqual(chatHistory)
    }),
    { seed: 1 },
  )
})

test('no more turns are dropped than need be', () => {
  const chatHistory = ['a', 'b', 'c'].flatMap((id) => turn(id, id, 'word '.repeat(50)))
  const tokenLimit = estimateMessageTokens(chatHistory) - 1
  expect(new ChatMemoryBuffer({ tokenLimit, chatHistory }).getMessages()).toEqual(
    chatHistory.slice(3),
  )
})

test('it survives a snapshot', async () => {
  const chatHistory = turn('a', 'Hi', '7')
  const workflow = createWorkflow({
    state: () => ({ memory: new ChatMemoryBuffer({ tokenLimit: 500, chatHistory }) }),
  }).handle([startEvent], () => stopEvent.with(null))
  const snapshot = await workflow.run(startEvent.with(null)).snapshot()
  const { memory } = workflow.resume(JSON.parse(JSON.stringify(snapshot))).state
  expect([memory.tokenLimit, memory.getMessages()]).toEqual([500, chatHistory])
})

test('a short result stays as it is when a long one is clipped', () => {
  const toolResult = { id: 'b', result: 'Paid', isError: false }
  const short: ChatMessage = { role: 'user', content: '', options: { toolResult } }
  const chatHistory = [...turn('a', 'Pay', 'word '.repeat(2000)), short]
  expect(new ChatMemoryBuffer({ tokenLimit: 300, chatHistory }).getMessages().at(-1)).toEqual(short)
})
