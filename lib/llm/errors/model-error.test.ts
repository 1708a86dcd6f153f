import { inspect } from 'node:util'
import { describe, expect, test } from 'vitest'
import { modelForTest } from '../../../test/model-for-test.ts'
import { deltaChunk } from '../../../test/scripted-reply.ts'
import { withScope } from '../../core/scope.ts'
import type { ChatMessage, LLM } from '../types.ts'
import { openai } from '../openai/openai.ts'

const messages: ChatMessage[] = [{ role: 'user', content: 'Hi' }]
const atOnce = { 'retry-after': '0' }

async function read(llm: LLM, onText?: () => void): Promise<{ text: string; error?: unknown }> {
  let text = ''
  try {
    for await (const { delta } of await llm.chat({ messages, stream: true })) {
      text += delta
      onText?.()
    }
    return { text }
  } catch (error) {
    return { text, error }
  }
}

describe('a failure names its cause', () => {
  const apiKey = 'sk-very-secret-key'

  test.each([
    [401, 'Incorrect API key provided', 'invalid_api_key', /OPENAI_API_KEY/],
    [403, 'Forbidden', 'model_access_denied', /denied access/],
    [404, 'The model does not exist', 'model_not_found', /"scripted" was not found.*MODEL/],
    [400, "This model's maximum context length is 4096", 'context_length_exceeded', /too long/],
    [429, 'insufficient_quota', 'model_quota_exceeded', /billing/],
    [501, 'Start it with --embeddings', 'model_rejected_request', /--embeddings/],
    [500, 'image input is not supported', 'model_rejected_request', /image input/],
    [400, 'tools are not supported', 'model_rejected_request', /tools are not supported/],
  ])('%i %s, with no retry and no key in it', async (status, said, code, message) => {
    const { llm, requests } = await modelForTest(() => ({ status, error: `${said} ${apiKey}` }), {
      apiKey,
    })
    const { error } = await read(llm)
    expect(error).toMatchObject({ code, message: expect.stringMatching(message) })
    expect(inspect(error, { depth: 9 })).not.toContain(apiKey)
    expect(requests).toHaveLength(1)
  })

  test('a server that is not running', async () => {
    const { llm, close } = await modelForTest([], { maxRetries: 0 })
    await close()
    await expect(llm.chat({ messages })).rejects.toThrow(/Cannot reach.*ECONNREFUSED/)
  })

  test('a server that speaks another format', async () => {
    const { llm } = await modelForTest([{ body: { hello: 1 } }])
    await expect(llm.chat({ messages })).rejects.toMatchObject({ code: 'invalid_model_response' })
  })

  test('a base URL that is none', async () => {
    const reply = openai({ model: 'm', baseURL: 'not a url' }).chat({ messages })
    await expect(reply).rejects.toMatchObject({ code: 'invalid_base_url' })
  })

  test('a key with a line break', async () => {
    const { llm } = await modelForTest([], { apiKey: 'sk-one\ntwo' })
    await expect(llm.chat({ messages })).rejects.toMatchObject({ code: 'invalid_api_key' })
  })

  test('a stream that goes silent, whose request is then dropped', async () => {
    const { llm, requests } = await modelForTest([{ text: 'One', end: 'hang' }], { timeout: 500 })
    expect((await read(llm)).error).toMatchObject({ code: 'model_timeout' })
    await expect.poll(() => requests.every(({ aborted }) => aborted)).toBe(true)
  })
})

describe('retries', () => {
  test('follow 429 and 5xx, no sooner than Retry-After', async () => {
    const times: number[] = []
    const replies = [
      { status: 429, headers: { 'retry-after': '1' } },
      { status: 503, headers: atOnce },
      'ok',
    ]
    const { llm } = await modelForTest(() => replies[times.push(performance.now()) - 1]!)
    expect(await read(llm)).toEqual({ text: 'ok' })
    expect(times[1]! - times[0]!).toBeGreaterThan(990)
  })

  test('run out', async () => {
    const { llm, requests } = await modelForTest(() => ({ status: 500, headers: atOnce }))
    expect((await read(llm)).error).toMatchObject({ code: 'model_unavailable' })
    expect(requests).toHaveLength(4)
  })

  test('are not waited for when Retry-After is over a minute', async () => {
    const { llm } = await modelForTest([{ status: 429, headers: { 'retry-after': '3600' } }])
    await expect(llm.chat({ messages })).rejects.toThrow(/rate limit.*in 3600 s/)
  })

  test('follow a stream that broke before any text', async () => {
    const { llm } = await modelForTest([{ toolCalls: [{ name: 'lost' }], end: 'destroy' }, 'ok'])
    expect(await read(llm)).toEqual({ text: 'ok' })
  })

  test.each(['destroy', 'unfinished'] as const)('never follow text (%s)', async (end) => {
    const { llm, requests } = await modelForTest([{ text: 'One two', end }, 'again'])
    expect(await read(llm)).toMatchObject({ text: 'One two', error: { code: 'model_interrupted' } })
    expect(requests).toHaveLength(1)
  })

  test('never follow text that an error event ends', async () => {
    const chunks = [deltaChunk({ content: 'One' }), { error: { message: 'Overloaded' } }]
    const { llm } = await modelForTest([{ chunks }, 'again'])
    expect(await read(llm)).toMatchObject({ text: 'One', error: { code: 'model_unavailable' } })
  })
})

describe("the run's signal", () => {
  test('aborts the upstream request', async () => {
    const { llm, requests } = await modelForTest([{ text: 'One', end: 'hang' }])
    const run = new AbortController()
    const { error } = await withScope({ signal: run.signal }, () => read(llm, () => run.abort('x')))
    expect(error).toBe('x')
    await expect.poll(() => requests[0]?.aborted).toBe(true)
  })

  test('ends the wait for a retry', async () => {
    const { llm, requests } = await modelForTest([
      { status: 429, headers: { 'retry-after': '59' } },
    ])
    const run = new AbortController()
    const reading = withScope({ signal: run.signal }, () => read(llm))
    await expect.poll(() => requests.length).toBe(1)
    run.abort('x')
    expect((await reading).error).toBe('x')
  })
})
