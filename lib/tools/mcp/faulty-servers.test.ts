import { once } from 'node:events'
import { createServer, type Server, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { describe, expect, onTestFinished, test } from 'vitest'
import { warningsForTest } from '../../../test/warnings-for-test.ts'
import { mcpTools } from './mcp-tools.ts'

interface Call {
  response: ServerResponse
  server: Server
  /** An event that answers the call. */
  answer(result: object): string
}

interface Behaviour {
  tools?: object[]
  session?: string
  onCall?(call: Call): void
  onResume?(call: Call): void
}

const listed = (name: string, more = {}) => ({ name, inputSchema: { type: 'object' }, ...more })
const text = (text: string) => ({ content: [{ type: 'text', text }] })
const stream = (response: ServerResponse) =>
  response.writeHead(200, { 'content-type': 'text/event-stream' })
const die = (server: Server) => server.close().closeAllConnections()

/** Speaks Streamable HTTP by hand, to do what the SDK's server would not. */
async function serve({ tools = [listed('work')], session, onCall, onResume }: Behaviour) {
  let answer: Call['answer']
  const server = createServer(async (request, response) => {
    if (session) response.setHeader('mcp-session-id', session)
    if (request.method === 'DELETE') return response.end()
    if (request.method === 'GET') return onResume?.({ response, server, answer })
    const { id, method, params } = (await json(request)) as Record<string, never>
    if (id === undefined) return response.writeHead(202).end()
    answer = (result) => `data: ${JSON.stringify({ jsonrpc: '2.0', id, result })}\n\n`
    if (method === 'tools/call') return onCall?.({ response, server, answer })
    const serverInfo = { name: 'faulty', version: '1' }
    stream(response).end(
      answer(method === 'initialize' ? { ...(params as object), serverInfo } : { tools }),
    )
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => die(server))
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`
}

async function connect(behaviour: Behaviour, include?: string[]) {
  const tools = await mcpTools({ url: await serve(behaviour), include })
  onTestFinished(tools.close)
  return tools
}

const callWork = async (behaviour: Behaviour) => (await connect(behaviour))[0]!.call()
const resumable = 'id: 1\nretry: 1\ndata:\n\n'
const pause = ({ response }: Call) => stream(response).end(resumable)

describe('a call fails at once when the server', () => {
  test.each<[string, Behaviour]>([
    [
      'dies',
      { onCall: ({ response, server }) => stream(response).write(':\n', () => die(server)) },
    ],
    ['dies before its headers', { onCall: ({ server }) => die(server) }],
    ['ends the stream with no answer', { onCall: ({ response }) => stream(response).end() }],
    [
      'ends it amid the answer',
      { onCall: ({ response, answer }) => stream(response).end(answer(text('a')).slice(0, 20)) },
    ],
    ['dies before the stream is resumed', { onCall: pause, onResume: ({ server }) => die(server) }],
    [
      'has forgotten the stream',
      { onCall: pause, onResume: (call) => call.response.writeHead(404).end() },
    ],
    [
      'resumes it with nothing',
      { onCall: pause, onResume: ({ response }) => stream(response).end() },
    ],
  ])('%s', async (_, behaviour) => {
    await expect(callWork(behaviour)).rejects.toThrow(/broke.*may or may not have taken effect/)
  })
})

test('a stream that the server pauses is resumed', async () => {
  const onResume = ({ response, answer }: Call) => stream(response).end(answer(text('Done')))
  expect(await callWork({ onCall: pause, onResume })).toBe('Done')
})

const answering = (result: object): Behaviour => ({
  onCall: ({ response, answer }) => stream(response).end(answer(result)),
})

test.each([
  [text('Found 1.'), { id: 7 }, 'Found 1.\n{"id":7}'],
  [text('{ "id": 7 }'), { id: 7 }, '{ "id": 7 }'],
  [text('seven'), { result: 'seven' }, 'seven'],
  [{}, { id: 7 }, { id: 7 }],
  [
    { ...text('No.'), isError: true },
    { id: 7 },
    { error: { kind: 'tool-error', message: 'No.\n{"id":7}' } },
  ],
])(
  'the result %j with the data %j says each thing once',
  async (result, structuredContent, output) => {
    expect(await callWork(answering({ ...result, structuredContent }))).toEqual(output)
  },
)

test('a result is checked against its outputSchema', async () => {
  const tools = [listed('work', { outputSchema: { type: 'object', required: ['id'] } })]
  await expect(callWork({ tools, ...answering({ structuredContent: {} }) })).rejects.toThrow(
    /does not fit its outputSchema.*id/,
  )
})

describe('a faulty tool', () => {
  const withField = (field: object) => ({ type: 'object', properties: { field } })
  const faulty = [
    listed('dangling', { outputSchema: withField({ $ref: '#/$defs/gone' }) }),
    listed('list', { outputSchema: { type: 'array' } }),
    listed('misspelt', { inputSchema: withField({ type: 'strng' }) }),
    listed('bare', { inputSchema: undefined }),
    listed('task', { execution: { taskSupport: 'required' } }),
    listed('good.one'),
  ]
  const good = listed('good_one', {
    inputSchema: withField({ pattern: '^\\_' }),
    description: null,
  })
  const tools = [good, ...faulty]

  test('is left out alone, with one warning', async () => {
    const warnings = warningsForTest()
    const url = await serve({ tools })
    await mcpTools({ url })
    const usable = await mcpTools({ url })
    onTestFinished(usable.close)
    expect(usable.map(({ metadata }) => metadata.name)).toEqual(['good_one'])
    expect(warnings).toEqual(faulty.map(({ name }) => expect.stringContaining(`"${name}"`)))
  })

  test('is an error if it was asked for', async () => {
    await expect(connect({ tools }, ['dangling'])).rejects.toThrow(/cannot be used. outputSchema/)
  })
})

test.each([400, 404])('a call that ends in the JSON-RPC error %i is not repeated', async (code) => {
  let calls = 0
  const onCall = ({ response, answer }: Call) => {
    calls++
    const error = `"error":${JSON.stringify({ code, message: 'No such order' })}`
    stream(response).end(answer({}).replace('"result":{}', error))
  }
  await expect(callWork({ onCall, session: 'one' })).rejects.toThrow('No such order')
  expect(calls).toBe(1)
})
