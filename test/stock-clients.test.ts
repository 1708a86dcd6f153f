// The AI SDK's own chat client, which `useChat` wraps, against the API.
import type * as Sdk from 'ai'
import { beforeEach, describe, expect, it } from 'vitest'
import { z } from 'zod'
import { FlowhostTransport } from '../lib/client/index.ts'
import { agent, tool } from '../lib/index.ts'
import { echo, emit, gate, oneStep, say } from './chat-workflows.ts'
import { textOf } from './client.ts'
import { modelForTest } from './model-for-test.ts'
import { startApi } from './start-api.ts'
import { temporaryProject } from './temporary-folder.ts'

beforeEach(() => void temporaryProject())

const packages = ['ai-v5', 'ai', process.env.TEST_AI_SDK].filter((name) => name !== undefined)

describe.each(packages)('the chat client of %s', async (name) => {
  const sdk: typeof Sdk = await import(name)

  class Chat extends sdk.AbstractChat<Sdk.UIMessage> {
    constructor(transport: Sdk.ChatTransport<Sdk.UIMessage>) {
      const state: Sdk.ChatState<Sdk.UIMessage> = {
        status: 'ready',
        error: undefined,
        messages: [],
        pushMessage: (message) => void (state.messages = [...state.messages, message]),
        popMessage: () => void (state.messages = state.messages.slice(0, -1)),
        replaceMessage: (at, message) => void (state.messages = state.messages.with(at, message)),
        snapshot: (value) => structuredClone(value),
      }
      super({ id: 'chat', transport, state })
    }
  }

  describe.each([
    ['its own', sdk.DefaultChatTransport],
    ['our', FlowhostTransport],
  ])('with %s transport', (_, Transport) => {
    const chatWith = ({ url }: { url: string }) =>
      new Chat(new Transport({ api: `${url}/api/chat` }))

    it('holds a conversation that matches the stored one', async () => {
      const api = await startApi({ workflow: echo })
      const chat = chatWith(api)
      await chat.sendMessage({ text: 'one' })
      await chat.sendMessage({ text: 'two' })
      await chat.regenerate()
      expect(chat.messages.map(textOf)).toEqual(['one', 'You said one', 'two', 'You said two'])
      expect((await api.chat('chat')).messages).toMatchObject(
        chat.messages.map(({ id }) => ({ id })),
      )
    })

    it("shows an agent's tool call, and can send it back", async () => {
      const call = { name: 'count', arguments: { word: 'cria' } }
      const { llm } = await modelForTest([{ toolCalls: [call] }, 'Four.', 'Yes.'])
      const count = tool({
        name: 'count',
        description: 'Counts letters',
        parameters: z.object({ word: z.string() }),
        execute: ({ word }) => word.length,
      })
      const api = await startApi({ workflow: () => agent({ llm, tools: [count] }) })
      const chat = chatWith(api)
      await chat.sendMessage({ text: 'How long is "cria"?' })
      await chat.sendMessage({ text: 'Sure?' })
      const [, stored] = (await api.chat('chat')).messages
      expect(JSON.stringify(stored.parts)).toContain('count')
      expect(chat.messages[1]).toMatchObject({ parts: stored.parts })
      expect(textOf(chat.messages[3]!)).toBe('Yes.')
    })

    it('resumes an answer under way', async () => {
      const { open, opened } = gate()
      const workflow = oneStep(async () => {
        emit({ type: 'data-chart', data: [1, 2] })
        say('So far')
        await opened
        say(', and the rest')
      })
      const api = await startApi({ workflow })
      await (await api.open({ id: 'chat', message: 'Go' })).untilText('So far')
      const chat = chatWith(api)
      const resumed = chat.resumeStream()
      await expect.poll(() => chat.messages.map(textOf)).toEqual(['So far'])
      open()
      await resumed
      expect(chat.lastMessage?.parts).toMatchObject([
        { type: 'data-chart', data: [1, 2] },
        { text: 'So far, and the rest' },
      ])
    })

    it('reports a failure, and keeps the text before it', async () => {
      const workflow = oneStep(() => {
        say('So far')
        throw new Error('Broken')
      })
      const chat = chatWith(await startApi({ workflow }))
      await chat.sendMessage({ text: 'Go' })
      expect(chat.status).toBe('error')
      expect(chat.messages.map(textOf)).toEqual(['Go', 'So far'])
    })
  })
})
