import { describe, expect, onTestFinished, test } from 'vitest'
import { z } from 'zod'
import { modelForTest } from '../../../test/model-for-test.ts'
import { startScriptedModel } from '../../../test/scripted-model.ts'
import { deltaChunk } from '../../../test/scripted-reply.ts'
import { withScope } from '../../core/scope.ts'
import type { SpanRecord } from '../../core/span.ts'
import type { ChatMessage, ChatResponseChunk, LLM } from '../types.ts'
import { openai } from './openai.ts'

const messages: ChatMessage[] = [{ role: 'user', content: 'Hi' }]

async function streamed(llm: LLM): Promise<{ text: string; last: ChatResponseChunk }> {
  const chunks: ChatResponseChunk[] = []
  for await (const chunk of await llm.chat({ messages, stream: true })) chunks.push(chunk)
  return { text: chunks.map(({ delta }) => delta).join(''), last: chunks.at(-1)! }
}

async function callsIn(...fragments: object[]) {
  const chunks = fragments.map((fragment) => deltaChunk({ tool_calls: [fragment] }))
  const { llm } = await modelForTest([{ chunks }])
  return (await streamed(llm)).last.options?.toolCall ?? []
}

describe('a request', () => {
  test('carries the options, the key and images', async () => {
    const options = { apiKey: 'sk-test', temperature: 0, maxTokens: 9 }
    const { llm, requests } = await modelForTest(['A cat'], options)
    const content = [{ type: 'image_url' as const, image_url: { url: 'data:image/png;base64,AA' } }]
    const response = await llm.chat({ messages: [{ role: 'user', content }] })
    expect(response.message).toEqual({ role: 'assistant', content: 'A cat' })
    expect(requests[0]).toMatchObject({
      temperature: 0,
      max_tokens: 9,
      messages: [{ content }],
      headers: { authorization: 'Bearer sk-test' },
    })
  })

  test('needs only a base URL: no key is sent, and the server names the model', async () => {
    const server = await startScriptedModel(['ok'], { models: ['nomic-embed-text', 'llama3'] })
    onTestFinished(server.close)
    expect((await openai({ baseURL: server.url }).complete({ prompt: 'Hi' })).text).toBe('ok')
    expect(server.requests[0]?.model).toBe('llama3')
    expect(server.requests[0]?.headers).not.toHaveProperty('authorization')
  })

  test('turns a zod schema into a response format', async () => {
    const { llm, requests } = await modelForTest(['{}'])
    await llm.chat({ messages, responseFormat: z.object({ town: z.string() }) })
    expect(requests[0]?.response_format).toMatchObject({
      type: 'json_schema',
      json_schema: { schema: { required: ['town'] } },
    })
  })

  test('stops asking for usage if the server refuses that option', async () => {
    const refusal = { status: 422, error: 'Extra inputs are not permitted: stream_options' }
    const { llm } = await modelForTest((request) => (request.stream_options ? refusal : 'ok'))
    expect((await streamed(llm)).text).toBe('ok')
  })
})

describe('a reply', () => {
  test('has a raw response that JSON does not see', async () => {
    const { llm } = await modelForTest(['Hello'])
    const response = await llm.chat({ messages })
    expect(response.raw).toMatchObject({ object: 'chat.completion' })
    expect(JSON.stringify(response)).not.toContain('chat.completion')
  })

  test('streams as a completion', async () => {
    const { llm } = await modelForTest(['one two'])
    const texts = []
    for await (const { text } of await llm.complete({ prompt: 'Hi', stream: true }))
      texts.push(text)
    expect(texts).toEqual(['one ', 'two', ''])
  })

  test('skips chunks with no choices or no delta, and keeps the usage', async () => {
    const chunks = [
      { prompt_filter_results: [] },
      { choices: [] },
      { choices: [{ index: 0, content_filter_results: {} }] },
      deltaChunk({ content: 'Hello' }),
      { choices: [{ index: 0, delta: null, finish_reason: 'stop' }] },
      { usage: { prompt_tokens: 7, completion_tokens: 2 } },
    ]
    const { llm } = await modelForTest([{ chunks }])
    const spans: SpanRecord[] = []
    const { text, last } = await withScope({ onSpan: (span) => spans.push(span) }, () =>
      streamed(llm),
    )
    const usage = { inputTokens: 7, outputTokens: 2 }
    expect([text, last.usage]).toEqual(['Hello', usage])
    expect(spans).toMatchObject([{ kind: 'model', name: 'scripted', status: 'success', usage }])
  })

  test('is read when the server ignores the request to stream', async () => {
    const body = { choices: [{ message: { content: 'Whole' } }] }
    expect((await streamed((await modelForTest([{ body }])).llm)).text).toBe('Whole')
  })

  test('stands when only the end marker is lost', async () => {
    const chunks = [{ choices: [{ delta: { content: 'Done' }, finish_reason: 'stop' }] }]
    const { llm } = await modelForTest([{ chunks, end: 'destroy' }])
    expect((await streamed(llm)).text).toBe('Done')
  })

  test('leaves out think blocks, streamed or not', async () => {
    const text = ['<th', 'ink>secret</thi', 'nk>\n\nFour']
    const { llm } = await modelForTest([{ text }, { text }])
    expect((await streamed(llm)).text).toBe('Four')
    expect((await llm.complete({ prompt: 'Hi' })).text).toBe('Four')
  })
})

describe('streamed tool calls', () => {
  const lyon = { name: 'weather', arguments: '{"town":"Lyon"}' }
  const oslo = { name: 'weather', arguments: '{"town":"Oslo"}' }
  const both = [{ input: { town: 'Lyon' } }, { input: { town: 'Oslo' } }]

  test('stay apart with no index and empty ids', async () => {
    const calls = await callsIn({ id: '', function: lyon }, { id: '', function: oslo })
    expect(calls).toMatchObject(both)
    expect(new Set(calls.map(({ id }) => id).filter(Boolean)).size).toBe(2)
  })

  test('stay apart when all have index 0 and different ids', async () => {
    const calls = await callsIn(
      { index: 0, id: 'a', function: lyon },
      { index: 0, id: 'b', function: { name: 'weather', arguments: '{"town":' } },
      { index: 0, function: { arguments: '"Oslo"}' } },
    )
    expect(calls).toMatchObject(both)
    expect(calls.map(({ id }) => id)).toEqual(['a', 'b'])
  })

  test('stay apart with no index, no id and no arguments', async () => {
    const now = { id: '', function: { name: 'now', arguments: '' } }
    expect(await callsIn(now, now)).toHaveLength(2)
  })

  test('are joined when interleaved, and when every fragment repeats the name and id', async () => {
    const piece = (index: number, text: string) => ({
      index,
      id: 'same',
      function: { name: 'weather', arguments: text },
    })
    const calls = await callsIn(
      piece(0, '{"town":'),
      piece(1, '{"town":'),
      piece(0, '"Lyon"}'),
      piece(1, '"Oslo"}'),
    )
    expect(calls).toMatchObject(both)
    expect(calls[0]?.id).not.toBe(calls[1]?.id)
  })

  test.each([
    [{ town: 'Lyon' }, { town: 'Lyon' }],
    ['', {}],
    ['null', {}],
    [JSON.stringify('{"town":"Lyon"}'), { town: 'Lyon' }],
    ['{"town":"Ly', '{"town":"Ly'],
  ])('read the arguments %j as %j', async (given, input) => {
    const calls = await callsIn({ index: 0, id: 'a', function: { name: 'w', arguments: given } })
    expect(calls).toEqual([{ id: 'a', name: 'w', input }])
  })
})
