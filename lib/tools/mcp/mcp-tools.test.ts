import { execFile } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { describe, expect, onTestFinished, test } from 'vitest'
import { type AppScope, withScope } from '../../core/scope.ts'
import { ToolRegistry } from '../tool-registry.ts'
import { closeMcpConnections } from './connection-pool.ts'
import { shopServer } from './fixtures/shop-server.mjs'
import { mcpTools, type McpToolsOptions } from './mcp-tools.ts'

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url))
const stdio = { command: process.execPath, args: [here('fixtures/shop-server.mjs'), '--stdio'] }

async function connect(options: McpToolsOptions) {
  const tools = await mcpTools(options)
  onTestFinished(tools.close)
  const registry = new ToolRegistry(tools)
  return { tools, call: (name: string, args?: object) => registry.get(name)!.call(args) }
}

async function httpServer() {
  const sessions = new Map<unknown, StreamableHTTPServerTransport>()
  const server = createServer(async (request, response) => {
    if (request.headers.authorization !== 'Bearer shop') return response.writeHead(401).end()
    const id = request.headers['mcp-session-id']
    if (id)
      return sessions.get(id)?.handleRequest(request, response) ?? response.writeHead(404).end()
    const transport: StreamableHTTPServerTransport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (newId) => void sessions.set(newId, transport),
      onsessionclosed: (oldId) => void sessions.delete(oldId),
    })
    await shopServer().connect(transport)
    await transport.handleRequest(request, response)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`
  return { url, headers: { authorization: 'Bearer shop' }, sessions }
}

describe.each([
  ['stdio', async () => stdio],
  ['HTTP', httpServer],
])('over %s', (_, start) => {
  test('tools are listed, validated and called, and their errors are values', async () => {
    const { tools, call } = await connect(await start())
    expect(tools[0]?.metadata).toMatchObject({ name: 'prices_get', description: 'Gives a price' })
    expect(await call('prices_get', { item: 'tea' })).toBe('3 euros')
    expect(await call('prices_get', {})).toMatchObject({ error: { kind: 'invalid-arguments' } })
    expect(await call('prices_get', { item: 'gold' })).toEqual({
      error: { kind: 'tool-error', message: 'Not sold here' },
    })
  })

  test('a call times out', async () => {
    const { call } = await connect({ ...(await start()), timeout: 50 })
    await expect(call('wait')).rejects.toMatchObject({ code: 'tool_timeout' })
  })

  test('a script that never closes its tools gets its answer and exits', async () => {
    const script = `
      const { mcpTools } = await import(${JSON.stringify(here('mcp-tools.ts'))})
      const [price] = await mcpTools(${JSON.stringify(await start())})
      console.log(await price.call({ item: 'tea' }))`
    const args = ['--import', 'tsx', '--input-type=module', '--eval', script]
    expect((await promisify(execFile)(process.execPath, args)).stdout).toBe('3 euros\n')
  })
})

test('one process serves every request, and is replaced when it dies', async () => {
  const [first, second] = await Promise.all([connect(stdio), connect({ ...stdio })])
  const pid = await first.call('pid')
  expect(await second.call('pid')).toBe(pid)
  await expect(first.call('crash')).rejects.toMatchObject({ code: 'tool_crashed' })
  expect([pid, await second.call('pid')]).toEqual([pid, expect.not.stringMatching(`^${pid}$`)])
})

test('each application has a session of its own, which ends with it', async () => {
  const { sessions, ...server } = await httpServer()
  const [first, second] = [{ root: '.' }, { root: '.' }] as [AppScope, AppScope]
  const { call } = await connect(server)
  await withScope({ app: first }, () => call('pid'))
  await withScope({ app: first }, () => connect(server))
  expect(sessions.size).toBe(1)
  const [ofFirst] = sessions.keys()

  await withScope({ app: second }, () => call('pid'))
  expect(sessions.size).toBe(2)
  await closeMcpConnections(second)
  expect([...sessions.keys()]).toEqual([ofFirst])
})

test('arguments that have one reading reach the server so', async () => {
  const { call } = await connect(await httpServer())
  expect(await call('total', { prices: '["1", 2]', discount: null })).toBe('3')
})

test('a session that the server has forgotten is opened again', async () => {
  const server = await httpServer()
  const { call } = await connect(server)
  server.sessions.clear()
  expect(await call('prices_get', { item: 'tea' })).toBe('3 euros')
})

test('closing ends the session on the server', async () => {
  const server = await httpServer()
  const { tools } = await connect(server)
  expect(server.sessions.size).toBe(1)
  await tools.close()
  expect(server.sessions.size).toBe(0)
})

test('tools can be picked, prefixed and put behind approval', async () => {
  const { tools, call } = await connect({
    ...(await httpServer()),
    include: ['pid'],
    toolNamePrefix: 'shop',
    needsApproval: (name) => name === 'pid',
  })
  expect(tools).toHaveLength(1)
  expect(await call('shop_pid')).toMatchObject({ error: { kind: 'approval-denied' } })
})

test('a server that cannot be used is named', async () => {
  const { url } = await httpServer()
  await expect(mcpTools({ url })).rejects.toThrow(/not available.*URL and headers/)
  await expect(mcpTools({ command: here('fixtures/missing') })).rejects.toThrow(/"missing".*ENOENT/)
})
