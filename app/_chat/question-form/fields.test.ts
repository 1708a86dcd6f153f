import { expect, test } from 'vitest'
import { z } from 'zod'
import { fieldsOf, toReply, valueOf } from './fields.ts'

const formFor = (schema: z.ZodType) => fieldsOf(z.toJSONSchema(schema, { io: 'input' }))

function fillIn(schema: z.ZodType, texts: string[]) {
  return toReply(formFor(schema).map((field, index) => [field, valueOf(field, texts[index] ?? '')]))
}

const address = z.object({ town: z.string(), zip: z.string().optional() }).meta({ id: 'Address' })
const order = z.object({
  chairs: z.int(),
  colour: z.enum(['red', 'blue']),
  size: z.union([z.literal(1), z.literal(2)]),
  rush: z.boolean(),
  address,
  extras: z.array(z.enum(['arms', 'wheels'])),
  names: z.array(z.string()),
  note: z.string().nullable(),
  billing: address.optional(),
})

test('each field gets the input of its type, and the reply fits the schema', () => {
  expect(formFor(order).map(({ path, kind }) => `${path.join('.')} ${kind}`)).toEqual([
    'chairs number',
    'colour choice',
    'size choice',
    'rush boolean',
    'address.town text',
    'address.zip text',
    'extras choices',
    'names lines',
    'note text',
    'billing any',
  ])
  const reply = fillIn(order, ['0', '"red"', '2', 'false', '007', '', '', 'Ada\n\n Bo '])
  expect(order.parse(reply)).toStrictEqual({
    chairs: 0,
    colour: 'red',
    size: 2,
    rush: false,
    address: { town: '007' },
    extras: [],
    names: ['Ada', 'Bo'],
    note: null,
  })
})

test.each([
  [z.string(), '42', '42'],
  [z.number(), '4.5', 4.5],
  [z.unknown(), '{"a":1}', { a: 1 }],
  [z.record(z.string(), z.number()), '{"a":1}', { a: 1 }],
  [z.union([z.string(), z.number()]), 'four', 'four'],
  [z.object({}), '', {}],
  [z.object({ inner: z.object({}) }), '{}', { inner: {} }],
])('a reply that is not a list of fields can be given too (%#)', (schema, text, reply) => {
  expect(fillIn(schema, [text])).toEqual(reply)
})

test('a schema that holds itself ends in JSON', () => {
  const tree = z.object({
    name: z.string(),
    get child() {
      return tree
    },
  })
  expect(formFor(z.object({ tree })).at(-1)?.kind).toBe('any')
})
