import { createOpenAI } from '@ai-sdk/openai'
import { generateText, streamText } from 'ai'
import OpenAI from 'openai'
import { beforeEach, describe, expect, it, vi } from 'vitest'
import { oneStep, say } from '../../../test/chat-workflows.ts'
import { textOf } from '../../../test/client.ts'
import { startApi } from '../../../test/start-api.ts'
import { temporaryProject } from '../../../test/temporary-folder.ts'
import type { ChatBody, ChatServerOptions } from '../../index.ts'

beforeEach(() => void temporaryProject())

/** Answers with the conversation that it was given. */
const retell = ({ messages }: ChatBody) =>
  oneStep(() => messages.map((message) => `${message.role}:${textOf(message)}`).join('|'))()

const failing = oneStep(() => {
  say('Half')
  throw new Error('Down')
})

async function serve(options: ChatServerOptions = {}) {
  const api = await startApi({ workflows: { retell, failing }, ...options })
  const settings = { baseURL: `${api.url}/v1`, apiKey: 'any' }
  return { api, client: new OpenAI(settings), provider: createOpenAI(settings) }
}

describe.each([false, true])('with stream: %s', (stream) => {
  const create = ({ responses }: OpenAI, body: object) => {
    const params = { model: 'retell', input: 'Hi', ...body }
    return stream ? responses.stream(params).finalResponse() : responses.create(params)
  }

  it("answers OpenAI's client, and goes on from an earlier response without its instructions", async () => {
    const { client } = await serve()
    const first = await create(client, { instructions: 'Be brief' })
    expect(first).toMatchObject({
      status: 'completed',
      output_text: 'system:Be brief|user:Hi',
      usage: { total_tokens: 0 },
    })
    const second = await create(client, { input: 'More', previous_response_id: first.id })
    expect(second.output_text).toBe('user:Hi|assistant:system:Be brief|user:Hi|user:More')
  })

  it('answers the AI SDK, which sends an earlier answer by its id alone', async () => {
    const model = (await serve()).provider('retell')
    const ask = (messages) =>
      stream ? streamText({ model, messages }) : generateText({ model, messages })
    const question = { role: 'user', content: 'Hi' }
    const { messages } = await (await ask([question])).response
    const second = await ask([question, ...messages, { role: 'user', content: 'More' }])
    expect(await second.text).toBe('user:Hi|assistant:user:Hi|user:More')
    expect(await second.finishReason).toBe('stop')
  })

  it('never gives half an answer as a whole one', async () => {
    const { client, provider } = await serve()
    await expect(create(client, { model: 'failing' })).rejects.toThrow(/workflow failed/)
    const onError = vi.fn()
    await streamText({ model: provider('failing'), prompt: 'Hi', onError }).consumeStream()
    expect(JSON.stringify(onError.mock.calls)).toContain('workflow failed')
  })
})

it('makes uploads of attached files', async () => {
  const workflow = vi.fn(retell)
  const { provider } = await serve({ workflow, uiConfig: { enableFileUpload: true } })
  const content = [
    { type: 'image' as const, image: Buffer.from('GIF89a'), mediaType: 'image/gif' },
    {
      type: 'file' as const,
      data: Buffer.from('%PDF-'),
      mediaType: 'application/pdf',
      filename: 'a.pdf',
    },
  ]
  await generateText({ model: provider('default'), messages: [{ role: 'user', content }] })
  const url = expect.stringMatching(/^\/api\/files\//)
  expect(workflow.mock.calls[0]![0].messages[0]!.parts).toMatchObject([
    { type: 'file', mediaType: 'image/gif', url },
    { type: 'file', mediaType: 'application/pdf', filename: 'a.pdf', url },
  ])
})

it('refuses a file that is bare base64, which would never be read', async () => {
  const { client } = await serve()
  const content = [{ type: 'input_file' as const, filename: 'a.txt', file_data: 'SGVsbG8=' }]
  await expect(
    client.responses.create({ model: 'retell', input: [{ role: 'user', content }] }),
  ).rejects.toMatchObject({ status: 400, message: expect.stringContaining('data: URL') })
})

it("keeps one user's responses from another", async () => {
  const { client } = await serve({
    auth: ({ headers }) => ({ id: headers.get('x-user') ?? 'ann' }),
  })
  const { id, output } = await client.responses.create({ model: 'retell', input: 'Secret' })
  const headers = { 'x-user': 'bob' }
  const reference = [{ id: output[0]!.id! }, { role: 'user' as const, content: 'Hi' }]
  for (const body of [{ input: 'Hi', previous_response_id: id }, { input: reference }]) {
    await expect(
      client.responses.create({ model: 'retell', ...body }, { headers }),
    ).rejects.toMatchObject({ status: 404 })
  }
})

it.each([
  [{ text: { format: { type: 'json_object' } } }, 'text'],
  [{ tool_choice: 'required' }, 'tool_choice'],
  [{ background: true }, 'background'],
  [{ model: 'nope' }, 'model'],
  [
    { input: '### Task:\nGenerate a title.\n<chat_history>\nUSER: Order a piano\n</chat_history>' },
    'model',
  ],
])('refuses %j, and runs nothing', async (body, param) => {
  const { api, client } = await serve({ auth: () => ({ id: 'ann' }) })
  await expect(
    client.responses.create({ model: 'retell', input: 'Hi', ...(body as object) }),
  ).rejects.toMatchObject({ param })
  expect((await api.json('/api/chats')).chats).toEqual([])
})
