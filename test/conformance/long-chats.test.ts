// An instance keeps a long chat in memory between turns. Whatever happens to the chat meanwhile,
// a factory must be given what the store has.
import { beforeEach, expect, it } from 'vitest'
import type { UIMessage } from '../../lib/index.ts'
import { echo } from '../chat-workflows.ts'
import { type Client, userMessage } from '../client.ts'
import { startApi } from '../start-api.ts'
import { temporaryProject } from '../temporary-folder.ts'

beforeEach(() => void temporaryProject())

const conversation = (word: string) =>
  Array.from({ length: 61 }, (_, index) => ({
    ...userMessage(`m${index}`, `${word} ${index}`),
    role: index % 2 ? 'assistant' : 'user',
  }))

async function start(meddle: (messages: UIMessage[]) => void = () => {}) {
  let given: unknown
  const api = await startApi({
    workflow: ({ messages }) => {
      given = JSON.parse(JSON.stringify(messages))
      meddle(messages as UIMessage[])
      return echo()
    },
  })
  async function expectTurnAsStored(body: object = {}) {
    await api.ask({ id: 'chat', message: 'Go on', ...body })
    expect(given).toEqual((await api.chat('chat')).messages.slice(0, -1))
  }
  return Object.assign(api, { expectTurnAsStored })
}

const lastOf = async (api: Client) => (await api.chat('chat')).messages.at(-1)

it('follows turns, ratings, edits and deletions that another instance stores', async () => {
  const [here, there] = [await start(), await start()]
  await here.ask({ id: 'chat', messages: conversation('old') })
  const { id: rated } = await lastOf(here)
  await here.expectTurnAsStored()
  await there.expectTurnAsStored()
  await here.expectTurnAsStored()

  const rating = await there.send('PUT', `/api/chats/chat/messages/${rated}/feedback`, {
    rating: 'up',
  })
  expect(rating.ok).toBe(true)
  await here.expectTurnAsStored()

  const { id: leaf } = await lastOf(here)
  await there.expectTurnAsStored({ parentId: 'm29' })
  await here.expectTurnAsStored({ parentId: leaf })
  await here.expectTurnAsStored({ parentId: null })
  await here.expectTurnAsStored({ parentId: leaf })

  await there.send('DELETE', '/api/chats/chat')
  await there.ask({ id: 'chat', messages: conversation('new') })
  for (let turn = 0; turn < 15; turn++) await there.ask({ id: 'chat', message: 'More' })
  await here.expectTurnAsStored()
})

it('keeps neither a refused message nor what a factory did to its messages', async () => {
  const api = await start((messages) => {
    Object.assign(messages[0]!.parts[0]!, { text: 'Changed' })
    messages.splice(1, 5)
  })
  await api.ask({ id: 'chat', messages: conversation('old') })
  await api.expectTurnAsStored()
  const url = `/api/files/output/uploads/${'0'.repeat(32)}.txt`
  const file = { type: 'file', url, mediaType: 'text/plain' }
  expect((await api.post({ id: 'chat', message: { parts: [file] } })).status).toBe(404)
  await api.expectTurnAsStored()
  await api.expectTurnAsStored()
})
