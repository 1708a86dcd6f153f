import * as ai5 from 'ai-v5'
import { beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest'
import { z } from 'zod'
import { echo, emit, gate, oneStep, say, untilAborted } from '../../test/chat-workflows.ts'
import { refusal, textOf, userMessage } from '../../test/client.ts'
import { modelForTest } from '../../test/model-for-test.ts'
import type { Script } from '../../test/scripted-model.ts'
import { startApi } from '../../test/start-api.ts'
import { temporaryProject } from '../../test/temporary-folder.ts'
import { logger } from '../core/log.ts'
import {
  agent,
  createWorkflow,
  FlowhostError,
  Settings,
  startAgentEvent,
  stopAgentEvent,
  TextNode,
  tool,
  workflowEvent,
} from '../index.ts'

beforeEach(() => void temporaryProject())

describe('the stream', () => {
  it('keeps events sent before any await, and a stop returned at once, in order', async () => {
    const api = await startApi({
      workflow: () =>
        createWorkflow().handle([startAgentEvent], () => {
          emit({ type: 'data-a', data: 1 })
          say('Hello')
          emit({ type: 'data-b', data: 2 })
          return stopAgentEvent.with({ result: 'ignored, as text was streamed' })
        }),
    })
    const events = await api.ask({ message: 'hi' })
    expect(events.types.join(' ')).toBe('start data-a text-start text-delta data-b text-end finish')
    expect(events.text).toBe('Hello')
    expect(events.raw).toMatch(/data: \[DONE\]\n\n$/)
    expect(Object.fromEntries(events.response.headers)).toMatchObject({
      'content-type': 'text/event-stream',
      'cache-control': 'no-cache, no-transform',
      'x-accel-buffering': 'no',
      'x-vercel-ai-ui-message-stream': 'v1',
    })
  })

  it('gives stock clients of two major versions the message that is stored', async () => {
    const api = await startApi({
      workflow: oneStep(() => {
        emit({ type: 'data-event', id: 'a', data: { title: 'Work', status: 'pending' } })
        emit({ type: 'text-delta', id: 'never-opened', delta: 'line\n\ndata: [DONE]\u2028 ' })
        emit({ type: 'text-end', id: 'unknown' })
        emit({ type: 'text-start', id: 'never-closed' })
        emit({ type: 'text-start', id: 'never-closed' })
        emit({ type: 'text-delta', id: 'never-closed', delta: 'two', extra: 'dropped' })
        emit({ type: 'data-passing', data: 1, transient: true })
        emit({ type: 'data-event', id: 'a', data: { title: 'Work', status: 'success' } })
      }),
    })
    const events = await api.ask({ message: 'hi' })
    const [, stored] = (await api.chat(events.chatId)).messages
    expect(stored.parts).toEqual([
      { type: 'data-event', id: 'a', data: { title: 'Work', status: 'success' } },
      { type: 'text', text: 'line\n\ndata: [DONE]\u2028 ', state: 'done' },
      { type: 'text', text: 'two', state: 'done' },
    ])
    expect(await events.message()).toMatchObject({ id: stored.id, parts: stored.parts })
    expect(await events.message(ai5 as never)).toMatchObject({ id: stored.id, parts: stored.parts })
  })

  it('lets no workflow forge the envelope, and warns once in dev mode', async () => {
    const warn = vi.spyOn(logger(), 'warn')
    const api = await startApi({
      uiConfig: { devMode: true },
      workflow: oneStep(() => {
        for (const type of ['start', 'finish', 'error', 'abort', 'data-rewind']) emit({ type })
        emit({ type: 'chart', data: 1 })
        emit({ type: 'chart', data: 2 })
        return 'done'
      }),
    })
    const { types } = await api.ask({ message: 'hi' })
    expect(types).toEqual(['start', 'text-start', 'text-delta', 'text-end', 'finish'])
    expect(warn.mock.calls).toEqual([[expect.stringContaining('"chart"')]])
  })

  it('merges adjacent deltas and keeps the text exact', async () => {
    const letters = Array.from({ length: 20_000 }, (_, index) => 'aé😀'[index % 4]!)
    const api = await startApi({ workflow: oneStep(() => letters.forEach(say)) })
    const events = await api.ask({ message: 'hi' })
    expect(events.text).toBe(letters.join(''))
    expect(events.frames.length).toBeLessThan(10)
  })

  it('shows tool calls as cards, and their nodes as sources', async () => {
    const { llm, ...model } = await modelForTest([
      { toolCalls: [{ name: 'search', args: { query: 'returns' } }] },
      'Thirty days [citation:n1].',
    ])
    const node = new TextNode({
      id_: 'n1',
      text: '30 days',
      metadata: { file_path: 'data/a b/#1.md' },
    })
    const search = tool({
      name: 'search',
      description: 'Searches',
      parameters: z.object({ query: z.string() }),
      execute: () => ({ content: '30 days', sourceNodes: [{ node, score: 0.5 }] }),
    })
    const api = await startApi({ workflow: () => agent({ llm, tools: [search] }) })
    const { parts } = await (await api.open({ message: 'How long?' })).message()
    expect(parts).toMatchObject([
      { type: 'data-event', data: { title: 'search', status: 'success' } },
      {
        type: 'data-sources',
        data: { nodes: [{ id: 'n1', fileName: '#1.md', url: '/api/files/data/a%20b/%231.md' }] },
      },
      { type: 'text', text: 'Thirty days [citation:n1].' },
    ])
    expect(JSON.stringify(model.requests[0]).match(/How long\?/g)).toHaveLength(1)
  })

  it('sends heartbeats while a step is silent', async () => {
    const { open, opened } = gate()
    const api = await startApi({ workflow: oneStep(() => opened), limits: { heartbeatMs: 10 } })
    const first = await api.open({ id: 'chat', message: 'hi' })
    const second = await api.follow('chat')
    for (const events of [first, second])
      await events.until(({ raw }) => raw.includes(': heartbeat'))
    open()
    expect((await first.message()).metadata).toMatchObject({ status: 'completed' })
  })

  it('answers with the finished message when stream is false', async () => {
    const api = await startApi({ workflow: echo })
    const response = await api.post({ message: 'hi', stream: false })
    const message = await response.json()
    expect([message.role, textOf(message)]).toEqual(['assistant', 'You said hi'])
    expect(await api.texts(response.headers.get('x-chat-id')!)).toEqual(['hi', 'You said hi'])
  })
})

describe('a failure', () => {
  const circular: Record<string, unknown> = {}
  circular.self = circular
  const unhandled = workflowEvent<void>({ name: 'orphan' })
  const fail = (error: Error) => {
    throw error
  }

  it.each([
    ['a factory that throws', () => fail(new Error('secret')), /under run/],
    ['a factory that returns no workflow', () => ({}) as never, /must return a workflow/],
    ['a factory that hangs', () => new Promise<never>(() => {}), /time limit/],
    ['a step that throws first', oneStep(() => fail(new Error('secret'))), /under run/],
    [
      'a step that throws later',
      oneStep(() => (say('a b c'), fail(new Error('secret')))),
      /under run/,
    ],
    [
      'a known cause',
      oneStep(() => fail(new FlowhostError('x', 'Qdrant is down.'))),
      /Qdrant is down/,
    ],
    ['a step that hangs', oneStep(() => new Promise(() => {})), /time limit/],
    [
      'a part that is not JSON',
      oneStep(() => emit({ type: 'data-x', data: circular })),
      /not JSON/,
    ],
    ['too much output', oneStep(() => say('x'.repeat(5001))), /limit of 5000 bytes/],
    [
      'an event that nobody handles',
      () => createWorkflow().handle([startAgentEvent], () => unhandled.with()),
      /orphan/,
    ],
  ])('ends the stream with one error frame: %s', async (name, workflow, message) => {
    const runMs = name.includes('hangs') ? 50 : undefined
    const api = await startApi({ workflow, limits: { runMs, outputBytes: 5000 } })
    const events = await api.ask({ message: 'hi' })
    expect(events.frames.filter(({ type }) => /error|finish|abort/.test(type))).toEqual([
      { type: 'error', errorText: expect.stringMatching(message) },
    ])
    expect(events.types.at(-1)).toBe('error')
    expect(events.types.includes('text-start')).toBe(events.types.includes('text-end'))
    expect(events.raw).not.toContain('secret')
    expect(await api.json(`/api/runs/${events.runId}`)).toMatchObject({ status: 'failed' })
  })

  it('stops a loop at the limit of steps', async () => {
    const api = await startApi({
      limits: { steps: 20 },
      workflow: () =>
        createWorkflow().handle([startAgentEvent], ({ data }) => startAgentEvent.with(data)),
    })
    expect((await api.ask({ message: 'hi' })).frames.at(-1)?.errorText).toMatch(/20/)
  })

  it('shows an unknown cause in dev mode', async () => {
    const workflow = oneStep(() => fail(new Error('line 3 is wrong')))
    const api = await startApi({ workflow, uiConfig: { dev_mode: true } })
    expect((await api.ask({ message: 'hi' })).frames.at(-1)?.errorText).toBe('line 3 is wrong')
  })

  it('names a key that the model refuses', async () => {
    const { llm } = await modelForTest([{ status: 401 }])
    const api = await startApi({ workflow: () => agent({ llm }) })
    expect((await api.ask({ message: 'hi' })).frames.at(-1)?.errorText).toMatch(/key/i)
  })

  it('is a 500 with the reason when stream is false', async () => {
    const api = await startApi({
      workflow: oneStep(() => fail(new FlowhostError('x', 'No index.'))),
    })
    expect(await refusal(api.post({ message: 'hi', stream: false }))).toEqual({
      status: 500,
      code: 'run_failed',
      message: 'No index.',
    })
  })
})

describe('the factory', () => {
  it('is called for each request, with the whole body and the conversation', async () => {
    const factory = vi.fn(echo)
    const api = await startApi({ workflow: factory })
    await api.ask({ id: 'chat', message: 'one' })
    await api.ask({ id: 'chat', message: 'two', tone: 'dry' })
    expect(factory).toHaveBeenCalledTimes(2)
    expect(factory).toHaveBeenLastCalledWith(
      expect.objectContaining({
        id: 'chat',
        tone: 'dry',
        messages: ['one', 'You said one', 'two'].map((text) =>
          expect.objectContaining({ parts: [expect.objectContaining({ text })] }),
        ),
      }),
      { user: null, signal: expect.any(AbortSignal) },
    )
  })

  it('is picked by name, and a chat keeps its workflow', async () => {
    const api = await startApi({ workflows: { echo, other: { factory: oneStep(() => 'other') } } })
    expect((await api.ask({ message: 'hi' })).text).toBe('You said hi')
    expect((await api.ask({ id: 'chat', message: 'hi', workflow: 'other' })).text).toBe('other')
    expect((await api.ask({ id: 'chat', message: 'again' })).text).toBe('other')
  })

  it('starts the workflow with the last message apart from the history', async () => {
    const api = await startApi({
      workflow: () =>
        createWorkflow().handle([startAgentEvent], ({ data }) =>
          stopAgentEvent.with({ result: JSON.stringify(data) }),
        ),
    })
    const image = { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } }
    const history = [
      { role: 'user', content: 'one' },
      { role: 'assistant', content: 'two' },
    ]
    const userInput = [{ type: 'text', text: 'What is this?' }, image]
    const { text } = await api.ask({ messages: [...history, { role: 'user', content: userInput }] })
    expect(JSON.parse(text)).toEqual({ userInput, chatHistory: history })
  })
})

describe('suggested questions', () => {
  async function withSuggestions(script: Script) {
    const { llm, ...model } = await modelForTest(script)
    Settings.llm = llm
    onTestFinished(() => void (Settings.llm = undefined))
    return { model, api: await startApi({ workflow: echo, limits: { suggestionsMs: 60_000 } }) }
  }

  it('follow the text, use the prompt from the environment, and are stored', async () => {
    vi.stubEnv('NEXT_QUESTION_PROMPT', 'Go on from: {conversation}')
    onTestFinished(() => void vi.unstubAllEnvs())
    const { api, model } = await withSuggestions(['Here you go:\n1. Why?\n2. "How?"'])
    const events = await api.ask({ message: "$' hi" })
    expect(events.types.slice(-3)).toEqual(['text-end', 'data-suggested_questions', 'finish'])
    expect(JSON.stringify(model.requests[0])).toContain("Go on from: user: $' hi")
    const [, answer] = (await api.chat(events.chatId)).messages
    expect(answer.parts.at(-1)).toEqual({
      type: 'data-suggested_questions',
      data: ['Why?', 'How?'],
    })
  })

  it('hold up neither the answer nor the next message', async () => {
    const { api } = await withSuggestions(() => new Promise<never>(() => {}))
    const first = await api.open({ id: 'chat', message: 'one' })
    await first.until(({ types }) => types.includes('text-end'))
    await (await api.open({ id: 'chat', message: 'two' })).untilText('You said two')
    await api.cancel('chat')
    expect((await first.end()).types.at(-1)).toBe('finish')
  })

  it('do not spoil the answer when the model fails', async () => {
    const { api } = await withSuggestions([{ status: 400 }])
    const { types } = await api.ask({ message: 'hi' })
    expect(types.slice(-2)).toEqual(['text-end', 'finish'])
  })
})

describe('bad input', () => {
  const nested = (depth: number) =>
    `{"message":"hi","x":${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}}`
  const conversation = (length: number) =>
    JSON.stringify({ messages: Array.from({ length }, (_, n) => userMessage(`m${n}`, 'hi')) })

  it.each([
    ['malformed JSON', '{"message":', 400, /not valid JSON/],
    ['no body', '', 400, /empty/],
    [
      'bytes that are not UTF-8',
      Buffer.from('{"message":"\xe9"}', 'latin1'),
      400,
      /not valid JSON/,
    ],
    ['an array', '[]', 400, /expected object/],
    ['no messages', '{}', 400, /"message"/],
    ['an empty list', '{"messages":[]}', 400, /at least one/],
    ['an empty message', '{"message":"  "}', 400, /empty/],
    ['a text part with no text', '{"message":{"parts":[{"type":"text"}]}}', 400, /parts\[0\]/],
    ['an answer last', '{"messages":[{"role":"assistant","content":"x"}]}', 400, /role "user"/],
    ['a chat id like a path', '{"id":"../x","message":"hi"}', 400, /^id: /],
    ['an unknown workflow', '{"message":"hi","workflow":"constructor"}', 404, /one of: default/],
    ['an unknown parent', '{"message":"hi","parentId":"x"}', 404, /no message "x"/],
    ['nesting just too deep', nested(65), 400, /64 levels/],
    ['nesting far too deep', nested(2_000_000), 400, /64 levels/],
    ['too many messages', conversation(5001), 400, /5000 messages/],
    ['an oversized body', JSON.stringify({ message: 'x'.repeat(10 * 2 ** 20) }), 413, /10 MB/],
  ])('is refused with its cause: %s', async (_name, body, status, message) => {
    const api = await startApi({ workflow: echo })
    expect(await refusal(api.fetch('/api/chat', { method: 'POST', body }))).toMatchObject({
      status,
      message: expect.stringMatching(message),
    })
  })

  it.each([
    ['nesting', nested(64)],
    ['messages', conversation(5000)],
    ['body', JSON.stringify({ message: '[\\"'.repeat(2 * 2 ** 20 - 10) })],
  ])('is served just under the limit on %s', async (_name, body) => {
    const api = await startApi({ workflow: oneStep(() => 'fine') })
    expect(await (await api.fetch('/api/chat', { method: 'POST', body })).text()).toContain(
      '"finish"',
    )
  })

  it('refuses an endless body without waiting for its end', async () => {
    const api = await startApi({ workflow: echo, limits: { bodyBytes: 1000 } })
    const body = new ReadableStream({ start: (stream) => stream.enqueue(new Uint8Array(2000)) })
    const init = { method: 'POST', body, duplex: 'half' }
    expect(await refusal(api.fetch('/api/chat', init))).toMatchObject({ status: 413 })
  })

  it('names the right method', async () => {
    const response = await (await startApi({ workflow: echo })).fetch('/api/chat')
    expect(response.headers.get('allow')).toBe('POST')
    expect(await refusal(response)).toMatchObject({
      status: 405,
      message: expect.stringMatching(/Use POST/),
    })
  })

  it('refuses runs past the limit of the process, and takes them again afterwards', async () => {
    const api = await startApi({
      workflow: oneStep(() => untilAborted()),
      limits: { runsPerProcess: 3 },
    })
    const responses = await Promise.all([...'abcde'].map((id) => api.post({ id, message: 'hi' })))
    expect(responses.map(({ status }) => status).sort()).toEqual([200, 200, 200, 503, 503])
    expect(responses.find(({ ok }) => !ok)?.headers.get('retry-after')).toBe('2')
    await api.cancel(responses.find(({ ok }) => ok)!.headers.get('x-chat-id')!)
    expect((await api.post({ message: 'hi' })).status).toBe(200)
  })
})
