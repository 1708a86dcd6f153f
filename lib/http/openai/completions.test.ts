import OpenAI from 'openai'
import type { ChatCompletionCreateParamsNonStreaming as Params } from 'openai/resources'
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest'
import { z } from 'zod'
import { echo, gate, oneStep, say, untilAborted } from '../../../test/chat-workflows.ts'
import { textOf } from '../../../test/client.ts'
import { modelForTest } from '../../../test/model-for-test.ts'
import { startApi } from '../../../test/start-api.ts'
import { temporaryProject } from '../../../test/temporary-folder.ts'
import {
  agent,
  type ChatServerOptions,
  createWorkflow,
  getContext,
  startAgentEvent,
  stopAgentEvent,
  toLLM,
  tool,
  toSourceEvent,
  workflowEvent,
} from '../../index.ts'

beforeEach(() => void temporaryProject())
afterEach(() => vi.unstubAllEnvs())

const hello: Params = { model: 'default', messages: [{ role: 'user', content: 'Hi' }] }

async function serve(options: ChatServerOptions, apiKey = 'any') {
  const api = await startApi(options)
  return { api, client: new OpenAI({ baseURL: `${api.url}/v1`, apiKey }) }
}

describe.each([false, true])('with stream: %s', (stream) => {
  function complete(client: OpenAI, params: Partial<Params> = {}, signal?: AbortSignal) {
    const { completions } = client.chat
    if (!stream) return completions.create({ ...hello, ...params }, { signal })
    const body = { ...hello, ...params, stream, stream_options: { include_usage: true } }
    return completions.stream(body, { signal }).finalChatCompletion()
  }
  const contentOf = async (client: OpenAI) => (await complete(client)).choices[0]?.message.content

  it('answers with the named workflow, and adds up the tokens of its model calls', async () => {
    const { llm } = await modelForTest(() => 'Two words')
    const twice = oneStep(async (prompt) => {
      await llm.complete({ prompt })
      return (await llm.complete({ prompt })).text
    })
    const { client } = await serve({ workflows: { echo, twice } })
    expect(await complete(client, { model: 'twice' })).toMatchObject({
      id: expect.stringMatching(/^chatcmpl-/),
      model: 'twice',
      choices: [{ finish_reason: 'stop', message: { role: 'assistant', content: 'Two words' } }],
      usage: { prompt_tokens: 20, completion_tokens: 10, total_tokens: 30 },
    })
  })

  it('gives numbers for a model that reports no usage, and says that they lack its calls', async () => {
    const llm = toLLM({ chat: () => 'Yes' })
    const workflow = oneStep(async (prompt) => (await llm.complete({ prompt })).text)
    const { usage } = await complete((await serve({ workflow })).client)
    expect(usage).toEqual({
      prompt_tokens: 0,
      completion_tokens: 0,
      total_tokens: 0,
      unknown_calls: 1,
    })
  })

  it('says what a run waits for, and where its outcome will be', async () => {
    const due = workflowEvent({ name: 'due' })
    const workflow = () =>
      createWorkflow()
        .handle([startAgentEvent], () =>
          getContext().sendEvent(due.with(), { at: new Date('2999-01-01') }),
        )
        .handle([due], () => stopAgentEvent.with({ result: 'Now' }))
    const { api, client } = await serve({ workflow })
    const content = (await contentOf(client)) ?? ''
    expect(content).toMatch(/^The workflow is waiting for:\n\n- A timer.*until 2999-01-01/)
    expect(await api.json(/\/api\/runs\/.+$/.exec(content)![0])).toMatchObject({
      status: 'waiting',
    })
  })

  it('makes citations readable', async () => {
    const metadata = { file_path: 'data/herd.pdf', page_number: 2 }
    const { api, client } = await serve({
      workflow: oneStep(() => {
        say('A cria [citation:n1][citation:made-up].')
        getContext().sendEvent(toSourceEvent([{ node: { id_: 'n1', metadata } }]))
      }),
    })
    expect(await contentOf(client)).toBe(
      `A cria [1].\n\nSources:\n\n- [1] [herd.pdf](${api.url}/api/files/data/herd.pdf), page 2`,
    )
  })

  it('reports a failure once, masked, and is not run again by the client', async () => {
    const step = vi.fn(() => {
      say('Half')
      throw new Error('private detail')
    })
    const { client } = await serve({ workflow: oneStep(step) })
    await expect(complete(client)).rejects.toMatchObject({
      type: 'server_error',
      code: 'run_failed',
      message: expect.stringContaining('The workflow failed'),
    })
    expect(step).toHaveBeenCalledOnce()
  })

  it('cancels the run when the client leaves', async () => {
    let signal: AbortSignal | undefined
    const workflow = oneStep(() => untilAborted((signal = getContext().signal)))
    const { client } = await serve({ workflow })
    const controller = new AbortController()
    const outcome = complete(client, {}, controller.signal).catch(() => 'left')
    await expect.poll(() => signal).toBeDefined()
    controller.abort()
    expect(await outcome).toBe('left')
    await expect.poll(() => signal?.aborted).toBe(true)
  })

  it('says that it needs a person, with a request that answers', async () => {
    const { llm } = await modelForTest([
      { toolCalls: [{ name: 'pay', args: { sum: 5 } }] },
      'Paid.',
    ])
    const execute = vi.fn(() => 'done')
    const parameters = z.object({ sum: z.number() })
    const pay = tool({ name: 'pay', description: 'Pays', parameters, needsApproval: true, execute })
    const { api, client } = await serve({ workflow: () => agent({ llm, tools: [pay] }) })

    const content = (await contentOf(client)) ?? ''
    expect(content).toMatch(/waiting for a person.*pay.*"sum": 5.*\/api\/chat/s)
    expect(execute).not.toHaveBeenCalled()
    const reply = JSON.parse(content.split('\n').at(-2) ?? '')
    expect(textOf(await (await api.post({ ...reply, stream: false })).json())).toBe('Paid.')
    expect(execute).toHaveBeenCalledOnce()
  })
})

it('lists workflows as models', async () => {
  const workflows = { 'team/a b': { factory: echo, title: 'A' }, other: echo }
  const { client } = await serve({ workflows })
  expect((await client.models.list()).data.map(({ id }) => id)).toEqual(['team/a b', 'other'])
  expect(await client.models.retrieve('team/a b')).toMatchObject({ object: 'model', name: 'A' })
  await expect(client.chat.completions.create(hello)).rejects.toMatchObject({
    status: 404,
    code: 'model_not_found',
    param: 'model',
    message: expect.stringContaining('team/a b, other'),
  })
})

it('passes every role and images to the model, and other fields to the factory', async () => {
  const { llm, requests } = await modelForTest(['Seen.'])
  const workflow = vi.fn((_body: unknown) => agent({ llm }))
  const { client } = await serve({ workflow })
  const image = { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } } as const
  const call = { id: 'c', type: 'function', function: { name: 'f', arguments: '{}' } } as const
  await client.chat.completions.create({
    model: 'default',
    temperature: 0.2,
    n: 1,
    stop: [],
    tools: [{ type: 'function', function: { name: 'f' } }],
    messages: [
      { role: 'developer', content: [{ type: 'text', text: 'Be brief.' }] },
      { role: 'user', content: 'Count' },
      { role: 'assistant', content: null, tool_calls: [call] },
      { role: 'tool', tool_call_id: 'c', content: '42' },
      { role: 'assistant', content: 'It is 42.' },
      { role: 'user', content: [{ type: 'text', text: 'And this?' }, image] },
    ],
  })
  expect(requests[0]?.messages).toMatchObject([
    { role: 'system', content: expect.stringContaining('Be brief.') },
    { role: 'user', content: 'Count\n\nA tool returned:\n\n42' },
    { role: 'assistant', content: 'It is 42.' },
    { role: 'user', content: [{ type: 'text', text: 'And this?' }, image] },
  ])
  expect(workflow.mock.calls[0]?.[0]).toMatchObject({ temperature: 0.2 })
})

it.each<Partial<Params>>([
  { n: 2 },
  { tool_choice: 'required' },
  { function_call: { name: 'f' } },
  { response_format: { type: 'json_object' } },
  { stop: 'END' },
  { logprobs: true },
  { modalities: ['text', 'audio'] },
])('refuses %j, which it could not honour', async (params) => {
  const { client } = await serve({ workflow: echo })
  await expect(client.chat.completions.create({ ...hello, ...params })).rejects.toMatchObject({
    status: 400,
    code: 'unsupported_parameter',
    param: Object.keys(params)[0],
  })
})

it("gives every refusal OpenAI's shape", async () => {
  vi.stubEnv('FLOWHOST_API_KEY', 'right')
  const limits = { bodyBytes: 500, messages: 2 }
  const { api, client } = await serve({ workflow: echo, limits }, 'wrong')
  await expect(client.models.list()).rejects.toBeInstanceOf(OpenAI.AuthenticationError)

  const keyed = api.with({ authorization: 'Bearer right' })
  const post = (...messages: object[]) =>
    keyed.send('POST', '/v1/chat/completions', { model: 'default', messages })
  const user = (content: unknown) => ({ role: 'user', content })
  const cases = [
    [api.fetch('/v1/models'), 401, 'API key'],
    [keyed.fetch('/v1/embeddings'), 404, '/v1/embeddings'],
    [keyed.fetch('/v1/chat/completions'), 405, 'POST'],
    [keyed.fetch('/v1/chat/completions', { method: 'POST', body: '{' }), 400, 'JSON'],
    [post(), 400, 'at least one'],
    [post(user(' ')), 400, 'empty'],
    [post(user([{ type: 'input_audio' }])), 400, 'image_url'],
    [post({ role: 'assistant', content: 'Hi' }), 400, '"user"'],
    [post(user('1'), user('2'), user('3')), 400, '2 messages'],
    [post(user('x'.repeat(500))), 413, '500 bytes'],
  ] as const
  for (const [pending, status, words] of cases) {
    const response = await pending
    const type = status === 401 ? 'authentication_error' : 'invalid_request_error'
    const message = expect.stringContaining(words)
    expect([response.status, await response.json()]).toEqual([
      status,
      { error: { message, type, param: null, code: expect.any(String) } },
    ])
  }
})

it('sends text as it is written, heartbeats in between, and usage only on request', async () => {
  const { open, opened } = gate()
  const workflow = oneStep(async () => {
    say('One ')
    await opened
    say('two')
  })
  const { api } = await serve({ workflow, limits: { heartbeatMs: 10 } })
  const response = await api.send('POST', '/v1/chat/completions', { ...hello, stream: true })
  let text = ''
  for await (const piece of response.body!.pipeThrough(new TextDecoderStream())) {
    text += piece
    if (/"One ".*: heartbeat/s.test(text)) open()
  }
  expect(text).toMatch(/"two".*"finish_reason":"stop".*data: \[DONE\]\n\n$/s)
  expect(text).not.toContain('usage')
})

/** Streams an answer whose second step fails once, after the client has seen `first`. */
async function streamRetried(first: string, second: string) {
  const { open, opened } = gate()
  const introduced = workflowEvent()
  let attempts = 0
  const workflow = () =>
    createWorkflow()
      .handle([startAgentEvent], () => (say('Intro. '), introduced.with()))
      .step('flaky', { accepts: [introduced], retry: { attempts: 2, delayMs: 0 } }, async () => {
        say(attempts++ === 0 ? first : second)
        if (attempts > 1) return stopAgentEvent.with({ result: '' })
        await opened
        throw new Error('Try again')
      })
  const { client } = await serve({ workflow })
  let text = ''
  try {
    for await (const chunk of await client.chat.completions.create({ ...hello, stream: true })) {
      text += chunk.choices[0]?.delta.content ?? ''
      if (text.endsWith(first)) open()
    }
    return { text }
  } catch (error) {
    return { text, error }
  }
}

it('fails rather than join the text of two attempts', async () => {
  expect(await streamRetried('Yes', 'No')).toMatchObject({
    text: 'Intro. Yes',
    error: { code: 'answer_restarted' },
  })
})

it('goes on after a retry that leaves the sent text standing', async () => {
  expect(await streamRetried('Yes', 'Yes, it is.')).toEqual({ text: 'Intro. Yes, it is.' })
})
