import { once } from 'node:events'
import { existsSync, readdirSync } from 'node:fs'
import { createServer, type RequestListener } from 'node:http'
import { type AddressInfo, connect } from 'node:net'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { getRequestListener } from '@hono/node-server'
import express from 'express'
import { Hono } from 'hono'
import { beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest'
import { echo, oneStep, say, untilAborted } from '../../test/chat-workflows.ts'
import { Client, refusal } from '../../test/client.ts'
import { modelForTest } from '../../test/model-for-test.ts'
import { temporaryFolder, temporaryProject } from '../../test/temporary-folder.ts'
import { logger } from '../core/log.ts'
import { fileLimits } from '../documents/file-limits.ts'
import {
  agent,
  type ChatApp,
  type ChatServerOptions,
  createChatApp,
  EmbeddedVectorStore,
  fileEvent,
  getContext,
  openIndex,
  setFileLimits,
  Settings,
  tool,
} from '../index.ts'

beforeEach(() => void temporaryProject())

async function open(options: ChatServerOptions) {
  const app = await createChatApp({
    quiet: true,
    ...options,
    limits: { drainMs: 0, ...options.limits },
  })
  onTestFinished(app.close)
  return app
}

async function serve(listener: RequestListener, path = '') {
  const server = createServer(listener).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  const { port } = server.address() as AddressInfo
  return Object.assign(new Client(`http://127.0.0.1:${port}${path}`), { port })
}

const start = async (options: ChatServerOptions) => serve((await open(options)).listener)

const inHono = ({ fetch }: ChatApp) =>
  getRequestListener(new Hono().all('/support/*', (context) => fetch(context.req.raw)).fetch, {
    overrideGlobalObjects: false,
  })

describe.each<[string, string | undefined, (app: ChatApp) => RequestListener]>([
  ['Express', '/support', (app) => express().use(app.listener)],
  ['Express, at a path', undefined, (app) => express().use('/support', app.listener)],
  ['Express, at its base path', '/support', (app) => express().use('/support', app.listener)],
  [
    'Express, after a body parser',
    '/support',
    (app) => express().use(express.json(), app.listener),
  ],
  ['Hono', '/support/', inHono],
])('mounted in %s', (_, basePath, mount) => {
  it('streams, takes uploads, links under its path, and notices a client that leaves', async () => {
    const signals: AbortSignal[] = []
    const endless = oneStep(
      () => (say('So far'), signals.push(getContext().signal), untilAborted()),
    )
    const linking = oneStep(() => {
      const data = { filename: 'a.csv', url: '/api/files/output/a.csv' }
      getContext().writeEventToStream(
        fileEvent.with({ type: 'data-file', data: { ...data, mediaType: 'text/csv' } }),
      )
    })
    const app = await open({
      workflows: { echo, endless, linking },
      basePath,
      uiConfig: { enableFileUpload: true },
    })
    const api = await serve(mount(app), '/support')

    expect((await api.ask({ message: 'hi' })).text).toBe('You said hi')
    const { url } = await (await api.upload('notes.txt', 'Some notes')).json()
    expect(await (await api.fetch(url)).text()).toBe('Some notes')
    const body = { model: 'linking', messages: [{ role: 'user', content: 'hi' }] }
    expect(await (await api.send('POST', '/v1/chat/completions', body)).text()).toContain(
      `${api.url}/api/files/output/a.csv`,
    )

    await (
      await (await api.open({ message: 'hi', workflow: 'endless' })).untilText('So far')
    ).disconnect()
    await expect.poll(() => signals[0]?.aborted).toBe(true)
  })
})

it('passes on what it has no route for, and refuses that when there is no one to pass it to', async () => {
  const app = await open({ workflow: echo, basePath: '/support' })
  const site = await serve(
    express().use(app.listener, (request, response) => response.send(`Site ${request.url}`)),
  )
  for (const path of ['/', '/api/health', '/support/api/mine', '/supportive/api/health']) {
    expect(await (await site.fetch(path)).text()).toBe(`Site ${path}`)
    expect((await app.fetch(new Request(`http://localhost${path}`))).status).toBe(404)
  }
})

it('changes nothing about the process', async () => {
  const listeners = () => process.eventNames().map((name) => [name, process.listenerCount(name)])
  const [before, limits] = [listeners(), fileLimits()]
  onTestFinished(() => setFileLimits(limits))
  setFileLimits({ fileBytes: 1234 })
  const workflow = oneStep(() => `${fileLimits().fileBytes} ${fileLimits().unpackedBytes}`)
  const api = await start({ workflow, limits: { unpackedBytes: 99 } })
  expect((await api.ask({ message: 'hi' })).text).toBe('1234 99')
  expect(fileLimits().unpackedBytes).toBe(limits.unpackedBytes)
  expect(listeners()).toEqual(before)
})

it('shares no chat, document, upload, component or model with another app', async () => {
  const apps = await Promise.all(
    ['red', 'blue'].map(async (colour) => {
      const root = temporaryFolder({
        'data/paint.md': `The paint is ${colour}.`,
        [`cards/${colour}.tsx`]: 'export default () => null',
      })
      const { llm } = await modelForTest(() => `I am ${colour}`)
      const search = oneStep(async (query) => {
        const [best] = await (await openIndex()).asRetriever().retrieve(query)
        return `${best?.node.text} ${Settings.embedModel?.model}`
      })
      const vector = async () => [1, 0]
      const embedModel = {
        model: colour,
        getTextEmbedding: vector,
        getQueryEmbedding: vector,
        getTextEmbeddingsBatch: (texts: string[]) => Promise.all(texts.map(vector)),
      }
      const uiConfig = { enableFileUpload: true, componentsDir: 'cards' }
      const workflows = { agent: () => agent(), search }
      return {
        colour,
        root,
        api: await start({
          root,
          llm,
          embedModel,
          workflows,
          uiConfig,
          suggestNextQuestions: false,
        }),
      }
    }),
  )
  await Promise.all(
    apps.map(async ({ colour, root, api }) => {
      expect((await api.ask({ id: 'same', message: 'Who?' })).text).toBe(`I am ${colour}`)
      await expect
        .poll(async () => (await api.ask({ message: 'paint', workflow: 'search' })).text)
        .toBe(`The paint is ${colour}. ${colour}`)
      expect(await api.texts('same')).toHaveLength(2)
      expect(await (await api.fetch('/api/files/data/paint.md')).text()).toContain(colour)
      expect(await api.json('/api/components?compile=false')).toMatchObject([{ type: colour }])
      const { id } = await (await api.upload('a.txt', colour)).json()
      expect(existsSync(join(root, 'output/uploads', id))).toBe(true)
    }),
  )
  expect(readdirSync('.')).toEqual([])
  expect(Settings.llm).toBeUndefined()
})

it('keeps data/ and uploads in the store that it is given', async () => {
  const vectorStore = new EmbeddedVectorStore()
  const root = temporaryFolder({ 'data/a.md': 'Alpacas hum.' })
  const api = await start({
    root,
    vectorStore,
    workflow: echo,
    uiConfig: { enableFileUpload: true },
  })
  await api.upload('b.txt', 'Llamas spit.')
  await expect
    .poll(async () => new Set((await vectorStore.ends()).map(({ source }) => source)).size)
    .toBe(2)
})

describe('routes of your own', () => {
  const routes: ChatServerOptions['routes'] = {
    'POST /api/hooks/:name': async (request, { user, params }) =>
      Response.json({ user, params, body: await request.json() }),
    'GET /api/hooks/:id': { handler: (_, context) => Response.json(context), public: true },
    'PUT /api/chats/:id': () => Response.redirect('http://localhost/elsewhere', 303),
    'GET /broken': () => Promise.reject(new Error('secret cause')),
    'GET /empty': () => undefined as unknown as Response,
  }
  const auth = (request: Request) => (request.headers.get('x-user') ? { id: 'ann' } : null)

  it('are behind auth unless they are public', async () => {
    const stranger = await start({ workflow: echo, routes, auth })
    const ann = stranger.with({ 'x-user': 'ann' })
    expect(await (await ann.send('POST', '/api/hooks/a%20b', [1])).json()).toEqual({
      user: { id: 'ann' },
      params: { name: 'a b' },
      body: [1],
    })
    expect((await stranger.send('POST', '/api/hooks/a', [1])).status).toBe(401)
    expect(await stranger.json('/api/hooks/a')).toEqual({ user: null, params: { id: 'a' } })
    expect((await ann.fetch('/api/chats/a', { method: 'PUT', redirect: 'manual' })).status).toBe(
      303,
    )
    expect((await ann.send('DELETE', '/api/hooks/a')).headers.get('allow')).toBe('POST, GET')
  })

  it('fail as the built-in ones do', async () => {
    const api = await start({ workflow: echo, routes, limits: { bodyBytes: 100 } })
    expect(await refusal(api.send('POST', '/api/hooks/a', 'x'.repeat(200)))).toMatchObject({
      status: 413,
    })
    expect(await refusal(api.fetch('/broken'))).toMatchObject({
      status: 500,
      message: expect.not.stringContaining('secret'),
    })
    expect((await refusal(api.fetch('/empty'))).message).toMatch(/must return a Response/)
  })

  it('can pass on what fetch gave, although fetch has unpacked it', async () => {
    const text = 'Some words. '.repeat(20)
    const packed = gzipSync(text)
    const upstream = await serve((_, response) => {
      response.writeHead(200, { 'Content-Encoding': 'gzip', 'Content-Length': packed.length })
      response.end(packed)
    })
    const api = await start({ workflow: echo, routes: { 'GET /on': () => fetch(upstream.url) } })
    expect(await (await api.fetch('/on')).text()).toBe(text)
  })

  it('can have any letters in their path', async () => {
    const api = await start({
      workflow: echo,
      routes: { 'GET /größe/:maß': (_, { params }) => Response.json(params) },
    })
    expect(await api.json('/größe/1')).toEqual({ maß: '1' })
  })

  it('have the failure of their stream logged', async () => {
    const error = vi.spyOn(logger(), 'error').mockImplementation(() => {})
    onTestFinished(() => error.mockRestore())
    const err = new Error('The source is gone')
    const failing = () => new Response(new ReadableStream({ pull: () => Promise.reject(err) }))
    const api = await start({ workflow: echo, routes: { 'GET /cut': failing } })
    await expect(api.fetch('/cut')).rejects.toThrow()
    expect(error).toHaveBeenCalledWith({ err }, expect.any(String))
  })

  it('send all of a stream with an empty piece, after a large request', async () => {
    async function inPieces(request: Request) {
      await request.text()
      const body = new ReadableStream({
        start(controller) {
          for (const piece of ['[1', '', ']']) controller.enqueue(Buffer.from(piece))
          controller.close()
        },
      })
      return new Response(body, { headers: { 'Content-Type': 'application/json' } })
    }
    const api = await start({ workflow: echo, routes: { 'POST /pieces': inPieces } })
    expect(await (await api.send('POST', '/pieces', 'x'.repeat(2 ** 21))).text()).toBe('[1]')
  })

  it.each(['GET /api/chats/mine', 'POST /api/chat', '/api/hooks', 'FETCH /a'])(
    'cannot be %s',
    async (name) => {
      await expect(
        open({ workflow: echo, routes: { [name]: () => new Response() } }),
      ).rejects.toThrow(name)
    },
  )
})

describe('a client that stalls', () => {
  const limits = { stallMs: 100, heartbeatMs: 20 }

  it('while sending is refused', async () => {
    const { port } = await start({ workflow: echo, limits })
    const socket = connect(port, '127.0.0.1')
    onTestFinished(() => void socket.destroy())
    socket.write('POST /api/chat HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{')
    expect(String(await once(socket, 'data'))).toMatch(/^HTTP\/1.1 408/)
  })

  it.each(['fetch', 'listener'])('while reading is dropped by %s', async (way) => {
    const signals: AbortSignal[] = []
    const workflow = oneStep(async () => {
      const { signal } = getContext()
      signals.push(signal)
      for (let piece = 0; piece < 30; piece++) {
        say('x'.repeat(2 ** 20))
        await new Promise(setImmediate)
      }
      return untilAborted(signal)
    })
    const app = await open({ workflow, limits })
    const body = '{"message":"hi"}'
    if (way === 'fetch')
      await app.fetch(new Request('http://localhost/api/chat', { method: 'POST', body }))
    else {
      const socket = connect((await serve(app.listener)).port, '127.0.0.1').pause()
      onTestFinished(() => void socket.destroy())
      socket.write(
        `POST /api/chat HTTP/1.1\r\nHost: localhost\r\nContent-Length: ${body.length}\r\n\r\n${body}`,
      )
    }
    // With no chat id, the run ends with its reader.
    await expect.poll(() => signals[0]?.aborted).toBe(true)
  })

  it('gives back the memory of the response that it did not read', async () => {
    const app = await open({
      workflow: oneStep(() => 'Noted'),
      limits: { stallMs: 1000, bytesInFlight: 2 ** 21 },
    })
    const call = (path: string, init?: RequestInit) =>
      app.fetch(new Request(`http://localhost${path}`, init))
    await (
      await call('/api/chat', {
        method: 'POST',
        body: JSON.stringify({ id: 'a', message: 'x'.repeat(2 ** 20) }),
      })
    ).text()
    const status = async () => (await call('/api/chats/a')).status
    await expect.poll(status).toBe(200)
    await expect.poll(status).toBe(503)
    await expect.poll(status).toBe(200)
  })
})

it('warns of each option that has no effect, and names the nearest real one', async () => {
  const warn = vi.spyOn(logger(), 'warn')
  onTestFinished(() => warn.mockRestore())
  const idle = {
    conf: { basePath: '/a' },
    httpServer: createServer(),
    title: 'A',
    uiConfig: { titel: 'A' },
  }
  await open({ workflow: echo, ...idle } as ChatServerOptions)
  agent({ model: 'a' } as object)
  tool({ name: 'a', description: 'a', execute() {}, ...({ inputSchema: {} } as object) })
  const warnings = warn.mock.calls.join('\n')
  for (const [given, meant] of [
    ['conf.basePath', 'basePath'],
    ['httpServer', 'port'],
    ['title', 'uiConfig.title'],
    ['titel', 'title'],
    ['model', 'llm'],
    ['inputSchema', 'parameters'],
  ]) {
    expect(warnings).toMatch(new RegExp(`"${given}".*Did you mean "${meant}"`))
  }
})

it('warns when a workflow named "default" hides the lone one', async () => {
  const warn = vi.spyOn(logger(), 'warn').mockImplementation(() => {})
  onTestFinished(() => warn.mockRestore())
  await open({ workflow: echo, workflows: { default: echo } })
  expect(warn.mock.calls.join()).toContain('"workflow" has no effect')
})
