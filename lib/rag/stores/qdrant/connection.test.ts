import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { expect, it, onTestFinished, vi } from 'vitest'
import { withScope } from '../../../core/scope.ts'
import { Connection } from './connection.ts'
import { QdrantVectorStore } from './qdrant-store.ts'

type Reply = (response: ServerResponse) => unknown

const reply =
  (status: number, body: unknown, headers = {}): Reply =>
  (response) =>
    response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body))
const refusal = (status: number, error: string, headers = {}): Reply =>
  reply(status, { status: { error } }, headers)
const noCollection = refusal(404, "Not found: Collection `flowhost` doesn't exist!")

/** Gives one reply to each request, and none once they run out. */
async function serve(...replies: Reply[]): Promise<{ url: string; requests: IncomingMessage[] }> {
  const requests: IncomingMessage[] = []
  const server = createServer((request, response) =>
    replies[requests.push(request) - 1]?.(response),
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests }
}

it('adds no port to a URL', async () => {
  const fetch = vi.spyOn(globalThis, 'fetch').mockResolvedValue(Response.json({ result: true }))
  onTestFinished(() => fetch.mockRestore())
  const connection = new Connection({
    url: 'https://vectors.example/q',
    timeout: 60_000,
    maxRetries: 0,
  })
  await connection.request((api, init) => api.getCollection({ collection_name: 'c' }, init))
  expect(fetch.mock.lastCall?.[0]).toBe('https://vectors.example/q/collections/c')
})

it('keeps the path of a URL, escapes the collection and sends the key', async () => {
  const { url, requests } = await serve(noCollection)
  const store = new QdrantVectorStore({ url: `${url}/q/`, apiKey: 'k', collectionName: 'a #1' })
  expect(await store.manifest()).toBeUndefined()
  expect(requests[0]?.url).toBe('/q/collections/a%20%231')
  expect(requests[0]?.headers['api-key']).toBe('k')
})

it.each([{ url: 'localhost:6333' }, { collectionName: '..' }, { collectionName: 'a/b' }])(
  'refuses %o',
  (options) => expect(() => new QdrantVectorStore(options)).toThrow(/Qdrant/),
)

it('tries again after a broken connection, a 503 and a 429', async () => {
  const now = { 'retry-after': '0' }
  const hangUp: Reply = (response) => response.destroy()
  const { url, requests } = await serve(
    hangUp,
    reply(503, '', now),
    refusal(429, 'Slow', now),
    noCollection,
  )
  expect(await new QdrantVectorStore({ url }).manifest()).toBeUndefined()
  expect(requests).toHaveLength(4)
})

it('waits for all the digits of Retry-After, until its run is cancelled', async () => {
  const { url, requests } = await serve(
    refusal(429, 'Slow', { 'retry-after': '025' }),
    noCollection,
  )
  const signal = AbortSignal.timeout(500)
  const waiting = withScope({ signal }, () => new QdrantVectorStore({ url }).manifest())
  await expect(waiting).rejects.toThrow(/abort/)
  expect(requests.length).toBeLessThan(2)
})

it.each([
  [reply(401, 'Invalid API key'), 'qdrant_unauthorized', 'QDRANT_API_KEY'],
  [refusal(400, 'Wrong input: too wide'), 'qdrant_refused', 'Wrong input: too wide'],
  [refusal(429, 'Slow'), 'qdrant_rate_limited', 'rate limiting'],
  [reply(404, '<html>'), 'qdrant_unavailable', 'QDRANT_URL'],
  [reply(200, '<html>'), 'qdrant_unavailable', 'QDRANT_URL'],
  [reply(302, '', { location: '/elsewhere' }), 'qdrant_unavailable', '302'],
])('names the cause of failure %#', async (answer, code, words) => {
  const { url } = await serve(answer)
  await expect(new QdrantVectorStore({ url, maxRetries: 0 }).manifest()).rejects.toMatchObject({
    code,
    message: expect.stringContaining(words),
  })
})

it('gives up on a server that never answers', async () => {
  const { url } = await serve()
  await expect(new QdrantVectorStore({ url, timeout: 50 }).manifest()).rejects.toThrow(
    'no answer in 50 ms',
  )
})

it('asks a write to wait, and does not take an acknowledgement for success', async () => {
  const { url, requests } = await serve(reply(200, { result: { status: 'acknowledged' } }))
  await expect(new QdrantVectorStore({ url }).remove(['a'])).rejects.toThrow('did not complete')
  expect(requests[0]?.url).toMatch(/\?wait=true$/)
})

it('asks for one shard, so that keyword scores are on one scale in a cluster', async () => {
  let settings: unknown
  const create: Reply = async (response) => {
    settings = await json(response.req)
    reply(200, { result: true })(response)
  }
  const { url } = await serve(create, noCollection)
  await new QdrantVectorStore({ url }).create({ analysis: 1, embedding: null })
  expect(settings).toMatchObject({ shard_number: 1 })
})
