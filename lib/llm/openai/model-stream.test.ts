import fc from 'fast-check'
import { expect, test } from 'vitest'
import { deltaChunk } from '../../../test/scripted-reply.ts'
import type { ToolCall } from '../types.ts'
import { openai } from './openai.ts'

/** A socket would merge small pieces again, so the body is handed to the client directly. */
async function read(body: string, pieceSize: number): Promise<{ text: string; calls: ToolCall[] }> {
  const bytes = Buffer.from(body)
  let at = 0
  const stream = new ReadableStream<Uint8Array>({
    pull: (controller) =>
      at < bytes.length
        ? controller.enqueue(bytes.subarray(at, (at += pieceSize)))
        : controller.close(),
  })
  const llm = openai({
    model: 'scripted',
    baseURL: 'http://127.0.0.1/v1',
    maxRetries: 0,
    additionalSessionOptions: { fetch: async () => new Response(stream) },
  })
  const reply = { text: '', calls: [] as ToolCall[] }
  const messages = [{ role: 'user' as const, content: 'Hi' }]
  for await (const { delta, options } of await llm.chat({ messages, stream: true })) {
    reply.text += delta
    reply.calls.push(...(options?.toolCall ?? []))
  }
  return reply
}

const eventsOf = (chunks: unknown[], lineEnd = '\n'): string =>
  [...chunks.map((chunk) => JSON.stringify(chunk)), '[DONE]']
    .map((data) => `data: ${data}${lineEnd}${lineEnd}`)
    .join('')

const deltas = fc.array(fc.string({ unit: 'grapheme' }))
const pieceSize = fc.integer({ min: 1, max: 80 })

test('text and calls arrive whole, wherever bytes and arguments are cut', async () => {
  const inputs = fc.array(
    fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 0 }), { maxKeys: 3 }),
    {
      maxLength: 3,
    },
  )
  const lineEnd = fc.constantFrom('\n', '\r\n')
  const property = fc.asyncProperty(deltas, inputs, pieceSize, lineEnd, async (...drawn) => {
    const [deltas, inputs, size, lineEnd] = drawn
    fc.pre(deltas.join('').trim() !== '' || inputs.length > 0)
    const texts = inputs.map((input) => JSON.stringify(input))
    const fragments = texts.flatMap((text, index) => [
      { index, id: `call${index}`, function: { name: 'add' } },
      ...text
        .match(new RegExp(`.{1,${size}}`, 'gs'))!
        .map((piece) => ({ index, function: { arguments: piece } })),
    ])
    const chunks = [
      ...deltas.map((content) => deltaChunk({ content })),
      ...fragments.map((fragment) => deltaChunk({ tool_calls: [fragment] })),
    ]
    expect(await read(eventsOf(chunks, lineEnd), size)).toEqual({
      text: deltas.join(''),
      calls: texts.map((text, at) => ({ id: `call${at}`, name: 'add', input: JSON.parse(text) })),
    })
  })
  await fc.assert(property, { seed: 1 })
})

test('a stream that is cut short anywhere is an error', async () => {
  const property = fc.asyncProperty(deltas, fc.nat(), pieceSize, async (deltas, cut, size) => {
    const body = eventsOf(deltas.map((content) => deltaChunk({ content })))
    const start = body.slice(0, cut % body.trimEnd().length)
    await expect(read(start, size)).rejects.toMatchObject({ code: 'model_interrupted' })
  })
  await fc.assert(property, { seed: 2 })
})

test('chunks of any shape put no junk in the reply, and do not end it', async () => {
  const orJunk = (expected: fc.Arbitrary<unknown>): fc.Arbitrary<unknown> =>
    fc.oneof(
      { arbitrary: expected, weight: 4 },
      fc.constantFrom(null, 1, true, {}, [], [null], [{ type: 'text', text: {} }]),
    )
  const text = orJunk(fc.constant('a'))
  const listOf = (fields: Record<string, fc.Arbitrary<unknown>>): fc.Arbitrary<unknown> =>
    orJunk(fc.array(orJunk(fc.record(fields)), { maxLength: 2 }))
  const calls = listOf({ id: text, function: orJunk(fc.record({ name: text, arguments: text })) })
  const chunk = fc.record({
    choices: listOf({ delta: orJunk(fc.record({ content: text, tool_calls: calls })) }),
  })
  const property = fc.asyncProperty(fc.array(chunk, { maxLength: 3 }), async (chunks) => {
    const { text, calls } = await read(eventsOf([...chunks, deltaChunk({ content: '!' })]), 1000)
    expect(text).toMatch(/^a*!$/)
    for (const { id, name } of calls)
      expect([id, name]).toEqual([expect.any(String), expect.any(String)])
  })
  await fc.assert(property, { seed: 3, numRuns: 300 })
})
