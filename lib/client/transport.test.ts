import { Chat } from '@ai-sdk/react'
import { beforeEach, expect, it, onTestFinished, vi } from 'vitest'
import { echo, emit, gate, oneStep, say, untilAborted } from '../../test/chat-workflows.ts'
import { textOf } from '../../test/client.ts'
import { startApi } from '../../test/start-api.ts'
import { temporaryProject } from '../../test/temporary-folder.ts'
import type { ChatServerOptions } from '../index.ts'
import { FlowhostTransport, type FlowhostTransportOptions } from './index.ts'

beforeEach(() => void temporaryProject())

async function start(
  workflow: ChatServerOptions['workflow'],
  options: FlowhostTransportOptions = {},
) {
  const api = await startApi({ workflow })
  const newChat = () =>
    new Chat({
      id: 'chat',
      transport: new FlowhostTransport({ api: `${api.url}/api/chat`, ...options }),
    })
  return { api, chat: newChat(), newChat }
}

const texts = ({
  messages,
}: Chat<never> | ReturnType<Awaited<ReturnType<typeof start>>['newChat']>) => messages.map(textOf)
const endless = oneStep((input) =>
  input === 'long' ? (say('So far'), untilAborted()) : `You said ${input}`,
)

it('sends only the new message, and follows edits and regenerations', async () => {
  const bodies: object[] = []
  const { api, chat } = await start(echo, {
    body: () => ({ tone: 'dry' }),
    fetch: (url, init) => (bodies.push(JSON.parse(String(init?.body))), fetch(url, init)),
  })
  await chat.sendMessage({ text: 'one' })
  await chat.sendMessage({ text: 'two' })
  expect(bodies[1]).toMatchObject({ tone: 'dry', message: { parts: [{ text: 'two' }] } })
  expect(JSON.stringify(bodies[1])).not.toContain('"one"')
  await chat.sendMessage({ text: 'deux', messageId: chat.messages[2]!.id })
  await chat.regenerate()
  await chat.sendMessage({ text: 'three' })
  expect(texts(chat)).toEqual(
    ['one', 'deux', 'three'].flatMap((word) => [word, `You said ${word}`]),
  )
  expect(await api.texts('chat')).toEqual(texts(chat))
})

it.each(['while it streams', 'after a reload'])(
  'stops the run %s, so the next message is taken at once',
  async (when) => {
    const { api, chat: first, newChat } = await start(endless)
    const chat = when === 'after a reload' ? newChat() : first
    if (chat === first) void chat.sendMessage({ text: 'long' })
    else {
      await (await api.open({ id: 'chat', message: 'long' })).untilText('So far')
      // React's strict mode resumes twice, which must not pass for a Stop.
      void chat.resumeStream()
      await expect.poll(() => texts(chat)).toContain('So far')
      void chat.resumeStream()
    }
    await expect.poll(() => chat.status === 'streaming' && texts(chat).at(-1)).toContain('So far')
    expect((await api.chat('chat')).status).toBe('running')
    await chat.stop()
    await chat.sendMessage({ text: 'next' })
    expect(chat.error).toBeUndefined()
    expect(await api.texts('chat')).toEqual(['long', 'So far', 'next', 'You said next'])
  },
)

it.each(['goes on', 'has ended'])(
  'completes an answer that %s after a lost connection',
  async (state) => {
    const [cut, finished] = [gate(), gate()]
    const workflow = oneStep(async () => {
      emit({ type: 'data-step', data: 1 })
      say('One ')
      await cut.opened
      emit({ type: 'data-step', data: 2 })
      say('two')
    })
    const { api, chat } = await start(workflow, {
      async fetch(url, init) {
        if (init?.method !== 'POST') {
          if (state === 'has ended') {
            cut.open()
            await finished.opened
          }
          return fetch(url, init).finally(cut.open)
        }
        const breaking = new TransformStream<Uint8Array, Uint8Array>({
          transform(chunk, controller) {
            controller.enqueue(chunk)
            if (Buffer.from(chunk).includes('One ')) controller.terminate()
          },
        })
        return new Response((await fetch(url, init)).body!.pipeThrough(breaking))
      },
    })
    const sent = chat.sendMessage({ text: 'go' })
    await expect.poll(() => api.texts('chat').catch(() => [])).toEqual(['go', 'One two'])
    finished.open()
    await sent
    expect(chat.error).toBeUndefined()
    expect(chat.messages[1]?.parts).toMatchObject([
      { data: 1 },
      { text: 'One two', state: 'done' },
      { data: 2 },
    ])
  },
)

it("gives a refusal in the server's words", async () => {
  const { chat } = await start(echo, { body: { workflow: 'other' } })
  await chat.sendMessage({ text: 'hi' })
  expect(chat.error).toMatchObject({
    code: 'unknown_workflow',
    message: expect.stringMatching(/^There is no workflow/),
  })
})

/** A chat whose server is `respond`, on a clock that the test moves. */
function chatWith(respond: () => Response) {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const fetch = vi.fn(async () => respond())
  const chat = new Chat({ transport: new FlowhostTransport({ fetch }) })
  void chat.sendMessage({ text: 'hi' })
  return { chat, fetch }
}

it("fails on a web page, such as a proxy's sign-in form", async () => {
  const { chat } = chatWith(
    () => new Response('<form>', { headers: { 'Content-Type': 'text/html' } }),
  )
  await vi.advanceTimersByTimeAsync(1000)
  expect(chat.error?.message).toContain('a web page')
})

it('keeps its pace and its patience while a proxy cuts a quiet answer', async () => {
  const { chat, fetch } = chatWith(() => new Response(': ping\n\n'))
  await vi.advanceTimersByTimeAsync(40_000)
  expect(fetch).toHaveBeenCalledTimes(10)
  fetch.mockRejectedValueOnce(new Error('Offline'))
  await vi.advanceTimersByTimeAsync(16_000)
  expect(chat.error).toBeUndefined()
  fetch.mockRejectedValue(new Error('Offline'))
  await vi.advanceTimersByTimeAsync(64_000)
  expect(chat.error?.message).toBe('Offline')
})
