import { expect, it } from 'vitest'
import { z } from 'zod'
import { scriptedModel } from '../lib/testing/scripted-model.ts'
import { runChat } from '../test/chat-run.ts'
import { extraction } from './index.ts'

const schema = z.object({ chairs: z.number() })

it('shows the model each mistake until its output fits', async () => {
  const llm = scriptedModel(['Four.', '{"chairs":"four"}', 'Here:\n```json\n{"chairs":4}\n```'])
  const { stop, parts, text } = await runChat(extraction({ llm, schema }), 'Four chairs, please')

  expect(llm.requests[1]?.prompt).toMatch(/Four\.\n.*not JSON/)
  expect(llm.requests[2]?.prompt).toMatch(/expected number[^]*chairs/)
  expect(parts('data-extraction')).toEqual([{ result: { chairs: 4 }, attempts: 3 }])
  expect(parts('data-event').at(-1)).toMatchObject({ description: 'Attempt 3 of at most 3' })
  expect(stop?.object).toEqual({ chairs: 4 })
  expect(text).toContain('"chairs": 4')
})

it('fails with the last problem after maxAttempts', async () => {
  const llm = scriptedModel(() => '{}')
  await expect(
    runChat(extraction({ llm, schema, maxAttempts: 2 }), 'Nothing'),
  ).rejects.toMatchObject({
    code: 'extraction_failed',
    message: expect.stringMatching(/2 attempts[^]*chairs/),
  })
  expect(llm.requests).toHaveLength(2)
})
