import { expect, test } from 'vitest'
import { z } from 'zod'
import { modelForTest } from '../../../test/model-for-test.ts'
import { structuredOutput } from './structured-output.ts'
import type { ChatMessage } from '../types.ts'

const schema = z.object({ count: z.number() })
const messages: ChatMessage[] = [{ role: 'user', content: 'How many?' }]

test('an invalid reply goes back with what was wrong', async () => {
  const { llm, requests } = await modelForTest(['{"count":"4"}', 'So:\n```json\n{"count":4}\n```'])
  expect(await structuredOutput({ llm, schema, messages })).toEqual({ count: 4 })
  expect(requests[1]?.messages.at(-1)?.content).toMatch(/count: .*expected number/)
})

test('it gives up after the last attempt', async () => {
  const { llm, requests } = await modelForTest(() => 'No.')
  await expect(structuredOutput({ llm, schema, messages, maxAttempts: 2 })).rejects.toMatchObject({
    code: 'invalid_model_output',
  })
  expect(requests).toHaveLength(2)
})

test('a server without a JSON mode is asked through the prompt', async () => {
  const { llm, requests } = await modelForTest((request) =>
    request.response_format ? { status: 400 } : 'It is {"count":4}.',
  )
  expect(await structuredOutput({ llm, schema, messages })).toEqual({ count: 4 })
  expect(requests[1]?.messages[0]?.content).toContain('"count"')
})

test('a reply that is stuck in blank lines is asked for again', async () => {
  const { llm } = await modelForTest([`\`\`\`json${'\n'.repeat(50_000)}{`, '{"count":4}'])
  expect(await structuredOutput({ llm, schema, messages })).toEqual({ count: 4 })
})
