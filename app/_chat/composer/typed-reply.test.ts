import { expect, test } from 'vitest'
import { z } from 'zod'
import type { JsonObject } from '../../../lib/core/json.ts'
import { readTypedReply } from './typed-reply.ts'

const asking = (schema: z.ZodType) => ({
  id: 'q',
  type: 'data-ask',
  schema: z.toJSONSchema(schema) as JsonObject,
})
const save = asking(z.object({ approved: z.boolean(), note: z.string().optional() }))
const approval = { id: 'a', type: 'data-tool_approval' }

test.each([
  [save, 'Yes, please!', { approved: true }],
  [save, 'no.', { approved: false }],
  [save, 'いいえ。', { approved: false }],
  [asking(z.object({ chairs: z.number() })), ' 0 ', { chairs: 0 }],
  [asking(z.enum(['Fish', 'Meat'])), 'fish', 'Fish'],
  [asking(z.enum(['mW', 'MW'])), 'MW', 'MW'],
])('what can only be the answer is the answer (%#)', (question, text, data) => {
  expect(readTypedReply([question], text)).toEqual({ reply: { question, data }, isCertain: true })
})

test.each([
  [[save], 'yes, but shorter'],
  [[save], 'Shipping'],
  [[save, { ...save, id: 'r' }], 'yes'],
  [[asking(z.object({ a: z.number(), b: z.number() }))], '4'],
  [[asking(z.enum(['15', '30']))], '1,5'],
  [[asking(z.enum(['mW', 'MW']))], 'mw'],
  [[approval], 'OK, go on'],
])('what may be an answer is held, and is not guessed at (%#)', (open, text) => {
  expect(readTypedReply(open, text)).toEqual({ isCertain: false })
})

test('free text is offered as the answer', () => {
  expect(readTypedReply([asking(z.object({ name: z.string() }))], 'Ada')).toMatchObject({
    reply: { data: { name: 'Ada' } },
    isCertain: false,
  })
})

test('a change of plan during an approval, or with nothing open, is a new message', () => {
  expect(readTypedReply([approval], 'Nothing red, order tables')).toBeUndefined()
  expect(readTypedReply([], 'yes')).toBeUndefined()
})
