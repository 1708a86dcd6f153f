import { beforeEach, describe, expect, it, vi } from 'vitest'
import { z } from 'zod'
import {
  agent,
  type AgentOptions,
  type ChatMessage,
  createWorkflow,
  getContext,
  humanInputEvent,
  humanResponseEvent,
  multiAgent,
  startAgentEvent,
  stopAgentEvent,
  tool,
} from '../../lib/index.ts'
import { gate, untilAborted } from '../chat-workflows.ts'
import { refusal, reply, textOf, userMessage } from '../client.ts'
import { modelForTest } from '../model-for-test.ts'
import { promptOf } from '../scripted-llm.ts'
import type { Script } from '../scripted-model.ts'
import { deltaChunk } from '../scripted-reply.ts'
import { startApi } from '../start-api.ts'
import { temporaryProject } from '../temporary-folder.ts'

beforeEach(() => void temporaryProject())

const replyTo = (id: string, data: unknown, extra = {}) => ({
  id: 'chat',
  message: { role: 'user', parts: [{ type: 'data-human_response', id, data }] },
  ...extra,
})
type Api = Awaited<ReturnType<typeof startApi>>
const lastMessage = async (api: Api) => (await api.chat('chat')).messages.at(-1)

describe('questions', () => {
  const ask = humanInputEvent<string>({ name: 'ask' })
  const answers = ['seats', 'meal'].map((name) => humanResponseEvent({ name, schema: z.string() }))

  /** Asks one question for each word of the message, and reports the answers. */
  const asking = (id?: string) => () =>
    createWorkflow({ state: () => ({ open: 0, said: [] as string[] }) })
      .step('ask', { accepts: [startAgentEvent] }, ({ data }) => {
        const words = String(data.userInput).split(' ')
        getContext().state.open = words.length
        return words.map((word, index) =>
          ask.with({ type: 'data-ask', id, data: word, response: answers[index]! }),
        )
      })
      .step('seats', { accepts: [answers[0]!] }, ({ data }) => note(`seats ${data.data}`))
      .step('meal', { accepts: [answers[1]!] }, ({ data }) => note(`meal ${data.data}`))

  function note(text: string) {
    const { state } = getContext<{ open: number; said: string[] }>()
    if (state.said.push(text) === state.open)
      return stopAgentEvent.with({ result: state.said.join() })
  }

  it('are listed on the stream and on the stored answer, each with its schema', async () => {
    const api = await startApi({ workflow: asking('card') })
    const { frames } = await api.ask({ id: 'chat', message: 'one' })
    const questions = [
      {
        id: expect.any(String),
        type: 'data-ask',
        partId: 'card',
        schema: expect.objectContaining({ type: 'string' }),
      },
    ]
    expect(frames.at(-1)).toEqual({
      type: 'finish',
      messageMetadata: { status: 'waiting', questions },
    })
    expect((await lastMessage(api)).metadata.questions).toEqual(questions)
  })

  it.each(['later in the chat', 'on another branch'])(
    'refuse a reply to an old card, %s',
    async (where) => {
      const api = await startApi({ workflow: asking('card') })
      await api.ask({ id: 'chat', message: 'first' })
      const old = await lastMessage(api)
      const [{ id }] = old.metadata.questions
      await api.ask(replyTo(id, 'saved'))
      await api.ask({
        id: 'chat',
        message: 'second',
        ...(where === 'on another branch' && { parentId: null }),
      })

      const conflict = { status: 409, code: 'nothing_waiting' }
      expect(await refusal(api.post(replyTo(id, 'again')))).toMatchObject(conflict)
      // Clients that know no question ids still tell which answer they are looking at.
      expect(await refusal(api.post(replyTo('card', 'again', { parentId: old.id })))).toMatchObject(
        conflict,
      )
      const { message } = reply('chat', 'again')
      const messages = [userMessage('first', 'first'), old, message]
      expect(await refusal(api.post({ id: 'chat', messages }))).toMatchObject(conflict)

      expect((await api.ask(replyTo('card', 'mine'))).text).toBe('seats mine')
      await api.send('PATCH', '/api/chats/chat', { branch: old.id })
      const { messages: stored } = await api.chat('chat')
      expect(stored[1].metadata.questions).toMatchObject([{ id, reply: { data: 'saved' } }])
    },
  )

  it.each([undefined, 'card'])(
    'are answered each by its own id, when their parts have the id %s',
    async (partId) => {
      const api = await startApi({ workflow: asking(partId) })
      await api.ask({ id: 'chat', message: 'seats? meal?' })
      const { parts, metadata } = await lastMessage(api)
      expect(parts.map(({ data }: { data: string }) => data)).toEqual(['seats?', 'meal?'])
      const [seats, meal] = metadata.questions

      await api.ask(replyTo(meal.id, 'fish'))
      expect((await lastMessage(api)).metadata.questions).toEqual([seats])
      expect(await refusal(api.post(replyTo(meal.id, 'meat')))).toMatchObject({ status: 409 })
      expect(await refusal(api.post(replyTo('made-up', '9')))).toMatchObject({ status: 409 })
      expect((await api.ask(replyTo(seats.id, '4'))).text).toBe('meal fish,seats 4')
    },
  )

  it('close when a new message takes their place', async () => {
    const api = await startApi({ workflow: asking() })
    await api.ask({ id: 'chat', message: 'first' })
    await api.ask({ id: 'chat', message: 'second' })
    expect((await api.chat('chat')).messages[1].metadata.questions).toMatchObject([
      { closed: true },
    ])
  })
})

describe('an approved call', () => {
  const order = (item: string, id = 'call_0') => ({ id, name: 'order', args: { item } })
  const approve = (toolCallId: string, editedArgs?: object) =>
    reply('chat', { toolCallId, approved: true, editedArgs })

  async function shop(script: Script, perform = async (_item: string) => {}) {
    const model = await modelForTest(script, { maxRetries: 0 })
    const ordered: string[] = []
    const tools = [
      tool({
        name: 'order',
        description: 'Orders',
        parameters: z.object({ item: z.string() }),
        needsApproval: true,
        execute: async ({ item }) => (
          ordered.push(item),
          await perform(item),
          `Ticket for ${item}: 4711`
        ),
      }),
    ]
    const clerk = (options: AgentOptions = {}) => agent({ llm: model.llm, tools, ...options })
    const api = await startApi({ workflow: () => clerk() })
    await api.ask({ id: 'chat', message: userMessage('question', 'Order') })
    return { api, model, ordered, clerk }
  }

  it('is never the one that another branch proposed under the same id', async () => {
    const { api, ordered } = await shop([
      { toolCalls: [order('pencil')] },
      { toolCalls: [order('piano')] },
      'Done',
    ])
    const edited = await api.ask({ id: 'chat', message: 'Order a piano', parentId: null })
    expect(await refusal(api.post(approve('call_0')))).toMatchObject({ status: 409 })
    const [{ toolCallId }] = edited.data('data-tool_approval') as [{ toolCallId: string }]
    await api.ask(approve(toolCallId))
    expect(ordered).toEqual(['piano'])
  })

  it.each(['the reply', 'the question'])(
    'is not asked for again when a failed answer is retried with %s',
    async (retried) => {
      const failure = { status: 500 }
      const { api, model, ordered } = await shop([
        { toolCalls: [order('pencil')] },
        failure,
        failure,
        'Done',
      ])
      await api.ask(approve('call_0', { item: 'pen' }))
      const { messages } = await api.chat('chat')
      expect(messages[3].metadata).toMatchObject({ status: 'failed', resumable: true })

      const message = messages[retried === 'the reply' ? 2 : 0]
      const retry = { id: 'chat', message, trigger: 'regenerate-message' }
      expect((await api.ask(retry)).types.at(-1)).toBe('error')
      const answer = await (await api.open(retry)).message()
      expect(textOf(answer)).toBe('Done')
      expect(answer.parts).toContainEqual(
        expect.objectContaining({
          type: 'data-event',
          data: expect.objectContaining({ status: 'success' }),
        }),
      )
      expect(ordered).toEqual(['pen'])
      expect(promptOf(model.requests[3]!)).toContain('Ticket for pen')
      expect((await lastMessage(api)).metadata).toMatchObject({
        status: 'completed',
        branches: { length: 3 },
      })
    },
  )

  it('is in the history of the next turn as it ran, also after a failure', async () => {
    const { api, model } = await shop([
      { toolCalls: [order('pencil')] },
      { status: 400 },
      'It is 4711',
    ])
    await api.ask(approve('call_0', { item: 'pen' }))
    await api.ask({ id: 'chat', message: 'Which ticket?' })
    const [, call, result] = model.requests[2]!.messages
    expect(call?.tool_calls).toMatchObject([
      { function: { name: 'order', arguments: '{"item":"pen"}' } },
    ])
    expect(result).toMatchObject({ role: 'tool', content: expect.stringContaining('4711') })
  })

  it('leaves no other approval open when it is stopped', async () => {
    const started = gate()
    const calls = [order('desk', 'a'), order('lamp', 'b')]
    const { api, ordered } = await shop(
      [{ toolCalls: calls }],
      () => (started.open(), untilAborted()),
    )
    await api.open(approve('a'))
    await started.opened
    await api.cancel('chat')
    const { parts, metadata } = (await api.chat('chat')).messages[1]
    expect(parts).toMatchObject([{ data: { status: 'approved' } }, { data: { status: 'denied' } }])
    expect(metadata.questions).toMatchObject([{ reply: {} }, { closed: true }])
    expect(await refusal(api.post(approve('b')))).toMatchObject({ status: 409 })
    expect(ordered).toEqual(['desk'])
  })

  it('still runs after its only agent was renamed', async () => {
    const { clerk, ordered } = await shop([{ toolCalls: [order('pen')] }, 'Done'])
    const renamed = await startApi({ workflow: () => clerk({ name: 'Clerk' }) })
    expect((await renamed.ask(approve('call_0'))).text).toBe('Done')
    expect(ordered).toEqual(['pen'])
  })

  it.each(['agent', 'tool'])('stays open while its %s is gone', async (gone) => {
    const { api, clerk, ordered } = await shop([{ toolCalls: [order('pen')] }, 'Done'])
    const team = () => multiAgent({ agents: [clerk({ name: 'One' }), clerk({ name: 'Two' })] })
    const changed = await startApi({
      workflow: gone === 'agent' ? team : () => clerk({ tools: [] }),
    })
    expect(await refusal(changed.post(approve('call_0')))).toMatchObject({
      status: 409,
      message: expect.stringContaining(`the ${gone} "`),
    })
    expect((await api.ask(approve('call_0'))).text).toBe('Done')
    expect(ordered).toEqual(['pen'])
  })
})

describe("an agent's history", () => {
  const lookUp = (result: string) =>
    tool({
      name: 'lookUp',
      description: 'Looks up',
      parameters: z.object({}),
      execute: () => result,
    })

  it('holds earlier calls, results and reasoning, while chatHistory reads as text', async () => {
    const call = {
      index: 0,
      id: 'c',
      function: { name: 'lookUp', arguments: '{}' },
      extra_content: { signature: 's' },
    }
    const chunks = [deltaChunk({ reasoning_content: 'Hmm' }), deltaChunk({ tool_calls: [call] })]
    const model = await modelForTest([{ chunks }, 'Filed.', 'It is 4711.'])
    const seen = vi.fn<(history?: ChatMessage[]) => void>()
    const workflow = () =>
      agent({ llm: model.llm, tools: [lookUp('Ticket 4711')] }).step(
        'read',
        { accepts: [startAgentEvent] },
        ({ data }) => seen(data.chatHistory),
      )
    await (await startApi({ workflow })).ask({ id: 'chat', message: 'File it' })
    const restarted = await startApi({ workflow })
    await restarted.ask({ id: 'chat', message: 'Which ticket?' })

    expect(model.requests[2]?.messages).toMatchObject([
      { role: 'user', content: 'File it' },
      { reasoning_content: 'Hmm', tool_calls: [{ id: 'c', extra_content: { signature: 's' } }] },
      { role: 'tool', tool_call_id: 'c', content: 'Ticket 4711' },
      { role: 'assistant', content: 'Filed.' },
      { role: 'user', content: 'Which ticket?' },
    ])
    expect(seen).toHaveBeenLastCalledWith([
      { role: 'user', content: 'File it' },
      { role: 'assistant', content: 'Filed.' },
    ])
    expect(JSON.stringify(await restarted.chat('chat'))).not.toContain('signature')
  })

  it('clips old results before it gives up any turn', async () => {
    const script = [{ toolCalls: [{ name: 'lookUp' }] }, 'Found.', 'Yes.']
    const model = await modelForTest(script, { contextWindow: 4000 })
    const tools = [lookUp(`Start ${'filler '.repeat(2000)} end 4711`)]
    const api = await startApi({ workflow: () => agent({ llm: model.llm, tools }) })
    await api.ask({ id: 'chat', message: 'Find it' })
    await api.ask({ id: 'chat', message: 'Sure?' })
    expect(promptOf(model.requests[2]!)).toMatch(/^Find it[^]*Start[^]{0,1500}end 4711\nFound/)
  })

  describe('past the window', () => {
    const isSummary = (prompt: string) => prompt.startsWith('Summarise this conversation')

    async function longChat(summary: Parameters<typeof modelForTest>[0]) {
      const script: Script = (request, index) =>
        isSummary(promptOf(request)) && typeof summary === 'function'
          ? summary(request, index)
          : 'Noted.'
      const model = await modelForTest(script, { contextWindow: 4000, maxRetries: 0 })
      const start = () => startApi({ workflow: () => agent({ llm: model.llm }) })
      const api = await start()
      const cards: unknown[] = []
      for (let turn = 0; cards.length === 0; turn++) {
        const message = turn === 0 ? 'My code is 4711.' : `Turn ${turn}. ${'word '.repeat(200)}`
        cards.push(...(await api.ask({ id: 'chat', message })).data('data-event'))
      }
      return { start, cards, prompts: () => model.requests.map(promptOf) }
    }

    it('is summarised once, for every later turn and branch', async () => {
      const { start, cards, prompts } = await longChat(() => 'The code is 4711.')
      expect(cards.at(-1)).toMatchObject({ status: 'success', data: 'The code is 4711.' })
      expect(prompts().filter(isSummary)).toEqual([
        expect.stringContaining('user: My code is 4711.'),
      ])

      const restarted = await start()
      const message = (await restarted.chat('chat')).messages.at(-2)
      await restarted.ask({ id: 'chat', message, trigger: 'regenerate-message' })
      await restarted.ask({ id: 'chat', message: 'My code?' })
      expect(prompts().filter(isSummary)).toHaveLength(1)
      expect(prompts().at(-1)).toMatch(/^A summary[^]*The code is 4711[^]*My code\?$/)
      expect(prompts().at(-1)).not.toContain('Turn 1.')
    })

    it('says that turns were left out if they cannot be summarised', async () => {
      const { cards, prompts } = await longChat(() => ({ status: 500 }))
      expect(cards.at(-1)).toMatchObject({
        status: 'error',
        title: expect.stringContaining('left out'),
      })
      expect(isSummary(prompts().at(-1)!)).toBe(false)
    })
  })
})
