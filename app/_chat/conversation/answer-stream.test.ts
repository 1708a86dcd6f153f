import { expect, test } from 'vitest'
import { answerStream, type StreamOutcome } from './answer-stream.ts'

const delta = (text: string) => ({ type: 'text-delta', id: 't', delta: text })

async function read(frames: object[], bytesPerRead = Infinity) {
  const events = frames.map((frame) => `id: 1\ndata: ${JSON.stringify(frame)}\n\n: beat\n\n`)
  const bytes = new TextEncoder().encode(`${events.join('')}data: [DONE]\n\n`)
  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      for (let at = 0; at < bytes.length; at += bytesPerRead) {
        controller.enqueue(bytes.slice(at, at + bytesPerRead))
      }
      controller.close()
    },
  })
  let outcome: StreamOutcome | undefined
  const chunks = []
  for await (const chunk of answerStream(body, (value) => (outcome = value))) chunks.push(chunk)
  return { chunks, outcome }
}

test('merges the deltas that arrive together', async () => {
  expect(await read([delta('a'), delta('b'), { type: 'finish' }])).toEqual({
    chunks: [delta('ab'), { type: 'finish' }],
    outcome: 'ended',
  })
})

test('reads frames and characters that are cut between reads', async () => {
  expect((await read([delta('予算'), delta('🙂')], 1)).chunks).toEqual([delta('予算'), delta('🙂')])
})

test('reads events as a proxy may rewrite them, and drops one that was cut off', async () => {
  const events =
    'data:{"type":"start",\r\ndata: "messageId":"m"}\r\n\r\ndata: {"type":"finish"}\r\n'
  const chunks = []
  for await (const chunk of answerStream(new Response(events).body!, () => {})) chunks.push(chunk)
  expect(chunks).toEqual([{ type: 'start', messageId: 'm' }])
})

test('reports a stream that stops short as broken', async () => {
  expect((await read([delta('a')])).outcome).toBe('broken')
})

test('does not take the abort after a rewind for a Stop', async () => {
  const frames = [{ type: 'data-rewind', data: {}, transient: true }, { type: 'abort' }]
  expect(await read(frames)).toEqual({ chunks: [], outcome: 'rewound' })
})

test('puts a failure into the metadata of the answer', async () => {
  expect((await read([{ type: 'error', errorText: 'No' }])).chunks).toEqual([
    { type: 'message-metadata', messageMetadata: { status: 'failed', error: 'No' } },
  ])
})
