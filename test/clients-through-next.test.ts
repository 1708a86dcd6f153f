import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import OpenAI from 'openai'
import { expect, it, onTestFinished } from 'vitest'
import { ChatServer, getContext } from '../lib/index.ts'
import { emit, oneStep, say, untilAborted } from './chat-workflows.ts'
import { temporaryProject } from './temporary-folder.ts'

async function start() {
  temporaryProject()
  const signals: AbortSignal[] = []
  const workflows = {
    report: oneStep(() => {
      emit({ type: 'data-file', data: { filename: 'a.csv', url: '/api/files/output/a.csv' } })
    }),
    endless: oneStep(() => {
      say('So far')
      signals.push(getContext().signal)
      return untilAborted()
    }),
  }
  const { url, close } = await new ChatServer({ workflows, port: 0, quiet: true }).start()
  onTestFinished(close)
  const link = `File: [a.csv](${url}/api/files/output/a.csv)`
  return { url, link, aborted: () => signals.map(({ aborted }) => aborted) }
}

it('serves an OpenAI client, and notices when it leaves', async () => {
  const { url, link, aborted } = await start()
  const { completions } = new OpenAI({ baseURL: `${url}/v1`, apiKey: 'any' }).chat
  const messages = [{ role: 'user' as const, content: 'Hi' }]
  const { choices } = await completions.create({ model: 'report', messages })
  expect(choices[0]?.message.content).toBe(link)

  for await (const chunk of await completions.create({
    model: 'endless',
    messages,
    stream: true,
  })) {
    if (chunk.choices[0]?.delta.content === 'So far') break
  }
  await expect.poll(aborted).toEqual([true])
})

it('serves an MCP client, and notices when it cancels or leaves', async () => {
  const { url, link, aborted } = await start()
  const client = new Client({ name: 'test', version: '1' })
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', url)))
  const call = (name: string, signal?: AbortSignal) =>
    client.callTool({ name, arguments: { message: 'Hi' } }, undefined, { signal })
  expect(await call('report')).toMatchObject({ structuredContent: { text: link } })

  const controller = new AbortController()
  call('endless', controller.signal).catch(() => {})
  await expect.poll(aborted).toEqual([false])
  call('endless').catch(() => {})
  await expect.poll(aborted).toEqual([false, false])
  controller.abort()
  await expect.poll(aborted).toEqual([true, false])
  await client.close()
  await expect.poll(aborted).toEqual([true, true])
})
