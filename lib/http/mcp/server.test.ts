import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import {
  StreamableHTTPClientTransport,
  type StreamableHTTPClientTransportOptions,
} from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { afterEach, beforeEach, expect, it, onTestFinished, vi } from 'vitest'
import { z } from 'zod'
import { echo, gate, oneStep, untilAborted } from '../../../test/chat-workflows.ts'
import { modelForTest } from '../../../test/model-for-test.ts'
import { startApi } from '../../../test/start-api.ts'
import { temporaryProject } from '../../../test/temporary-folder.ts'
import {
  agent,
  type ChatBody,
  FlowhostError,
  getContext,
  tool,
  toSourceEvent,
} from '../../index.ts'

beforeEach(() => void temporaryProject())
afterEach(() => vi.unstubAllEnvs())

async function connect({ url }: { url: string }, options?: StreamableHTTPClientTransportOptions) {
  const client = new Client({ name: 'test', version: '1' })
  onTestFinished(() => client.close())
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', url), options))
  return client
}

async function call(client: Client, input: object, options?: Parameters<Client['callTool']>[2]) {
  const params = { name: 'default', arguments: { message: 'Hi', ...input } }
  const { content, isError, structuredContent } = await client.callTool(params, undefined, options)
  const { chatId, status } = (structuredContent ?? {}) as Record<string, string>
  return { text: (content as { text: string }[])[0]?.text, isError, chatId, status }
}

/** A workflow that runs until it is cancelled, if it is told to wait. */
function endless() {
  const signals: AbortSignal[] = []
  const workflow = oneStep((input) => {
    if (input !== 'wait') return 'Done'
    signals.push(getContext().signal)
    return untilAborted()
  })
  return { workflow, aborted: () => signals.map(({ aborted }) => aborted) }
}

it('offers each workflow as a tool, under a name that models accept', async () => {
  const described = { factory: oneStep(() => 'Spaced'), title: 'A', description: 'Does A' }
  const client = await connect(await startApi({ workflows: { 'a b': described, a_b: echo } }))
  expect((await client.listTools()).tools).toMatchObject([
    { name: 'a_b_2', title: 'A', description: 'Does A', inputSchema: { required: ['message'] } },
    { name: 'a_b', description: expect.stringContaining('a_b') },
  ])
  expect(await client.callTool({ name: 'a_b_2', arguments: { message: 'Hi' } })).toMatchObject({
    structuredContent: { text: 'Spaced', status: 'completed' },
  })
})

it('makes citations readable', async () => {
  const workflow = oneStep(() => {
    const node = { id_: 'n1', metadata: { file_name: 'herd.md' } }
    getContext().sendEvent(toSourceEvent([{ node }]))
    return 'A cria [citation:n1].'
  })
  const { text } = await call(await connect(await startApi({ workflow })), {})
  expect(text).toBe('A cria [1].\n\nSources:\n\n- [1] herd.md')
})

it('continues a chat on any instance, and starts a new one otherwise', async () => {
  const workflow = ({ messages }: ChatBody) => oneStep(() => `${messages.length}`)()
  const servers = [await startApi({ workflow }), await startApi({ workflow })]
  let turn = 0
  const client = await connect(servers[0]!, {
    fetch: (_, init) => fetch(`${servers[turn++ % 2]!.url}/mcp`, init),
  })
  const { chatId } = await call(client, {})
  expect(await call(client, { chatId })).toMatchObject({ text: '3', chatId })
  expect(await call(client, {})).toMatchObject({ text: '1' })
})

it('starts a new chat for a client that uses a request id again', async () => {
  const api = await startApi({ workflow: echo })
  const reconnectAndCall = async () => call(await connect(api, { sessionId: 'kept' }), {})
  const results = [await reconnectAndCall(), await reconnectAndCall()]
  expect(results.map(({ text }) => text)).toEqual(['You said Hi', 'You said Hi'])
  expect(results[0]?.chatId).not.toBe(results[1]?.chatId)
})

it("pauses for a person's answer, and takes it in the next call", async () => {
  const { llm } = await modelForTest([{ toolCalls: [{ name: 'pay' }] }, 'Paid.'])
  const execute = vi.fn(() => 'done')
  const parameters = z.object({})
  const pay = tool({ name: 'pay', description: 'Pays', parameters, needsApproval: true, execute })
  const client = await connect(await startApi({ workflow: () => agent({ llm, tools: [pay] }) }))

  const { text = '', status, chatId } = await call(client, {})
  expect(status).toBe('waiting')
  expect(await call(client, { chatId, response: 'yes' })).toMatchObject({ isError: true })
  expect(execute).not.toHaveBeenCalled()
  const reply = JSON.parse(text.split('\n').at(-2) ?? '')
  expect(await call(client, reply)).toMatchObject({ text: 'Paid.', status: 'completed' })
  expect(execute).toHaveBeenCalledOnce()
})

it.each([
  [{ message: 'known' }, /^Out of stock\.$/],
  [{ message: 'unknown' }, /^The workflow failed/],
  [{ message: ' ' }, /empty/],
  [{ message: 5 }, /message/],
  [{ chatId: 'a/b' }, /chatId/],
  [{ response: true }, /chatId/],
  [{ chatId: 'none', response: true }, /Nothing in this chat is waiting/],
])('gives an error result for %j', async (input, text) => {
  const workflow = oneStep((input) => {
    throw input === 'known' ? new FlowhostError('sold_out', 'Out of stock.') : new Error('private')
  })
  expect(await call(await connect(await startApi({ workflow })), input)).toMatchObject({
    isError: true,
    text: expect.stringMatching(text),
  })
})

it("applies the API key, the auth hook and the body's limit", async () => {
  vi.stubEnv('FLOWHOST_API_KEY', 'key')
  const api = await startApi({
    workflow: echo,
    auth: ({ headers }) => (headers.has('x-user') ? { id: headers.get('x-user')! } : null),
    limits: { bodyBytes: 1000 },
  })
  const as = (headers: Record<string, string>) => connect(api, { requestInit: { headers } })
  const key = { authorization: 'Bearer key' }
  await expect(as({ 'x-user': 'ann' })).rejects.toMatchObject({ code: 401 })
  await expect(as(key)).rejects.toMatchObject({ code: 401 })

  const [ann, bob] = [await as({ ...key, 'x-user': 'ann' }), await as({ ...key, 'x-user': 'bob' })]
  const { chatId } = await call(ann, {})
  expect(await call(bob, { chatId })).toMatchObject({ text: 'You have no chat with that id.' })
  await expect(call(ann, { message: 'x'.repeat(1000) })).rejects.toMatchObject({ code: 413 })
})

it("cancels one client's call and not another's with the same request id", async () => {
  const { workflow, aborted } = endless()
  const api = await startApi({ workflow })
  const controllers = [new AbortController(), new AbortController()]
  for (const [index, { signal }] of controllers.entries()) {
    const client = await connect(api)
    const { chatId } = await call(client, {})
    call(client, { message: 'wait', chatId }, { signal }).catch(() => {})
    await expect.poll(aborted).toHaveLength(index + 1)
  }
  controllers[0]?.abort()
  await expect.poll(aborted).toEqual([true, false])
})

it('cancels a call through another instance', async () => {
  const { workflow, aborted } = endless()
  const options = { workflow, limits: { leaseMs: 3000 } }
  const [first, second] = [await startApi(options), await startApi(options)]
  let target = first
  const client = await connect(first, { fetch: (_, init) => fetch(`${target.url}/mcp`, init) })
  const controller = new AbortController()
  call(client, { message: 'wait' }, { signal: controller.signal }).catch(() => {})
  await expect.poll(aborted).toEqual([false])
  target = second
  controller.abort()
  await expect.poll(aborted).toEqual([true])
})

it('cancels a call whose client has left', async () => {
  const { workflow, aborted } = endless()
  const client = await connect(await startApi({ workflow }))
  call(client, { message: 'wait' }).catch(() => {})
  await expect.poll(aborted).toEqual([false])
  await client.close()
  await expect.poll(aborted).toEqual([true])
})

it('reports progress while a call is silent', async () => {
  const { open, opened } = gate()
  const workflow = oneStep(() => opened.then(() => 'Done'))
  const client = await connect(await startApi({ workflow, limits: { heartbeatMs: 10 } }))
  expect(await call(client, {}, { onprogress: open })).toMatchObject({ text: 'Done' })
})
