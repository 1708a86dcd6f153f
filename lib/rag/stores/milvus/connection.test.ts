import { once } from 'node:events'
import { createServer, type ServerHttp2Stream } from 'node:http2'
import type { AddressInfo } from 'node:net'
import { expect, it, onTestFinished } from 'vitest'
import { withScope } from '../../../core/scope.ts'
import { MilvusVectorStore } from './milvus-store.ts'
import { clientConfigOf } from './options.ts'

type Reply = (stream: ServerHttp2Stream) => void

const grpcStatus =
  (code: number): Reply =>
  (stream) =>
    stream.respond({ 'content-type': 'application/grpc', 'grpc-status': code }, { endStream: true })

/** Gives one reply to each request, and none once they run out. */
async function serve(...replies: Reply[]): Promise<{ address: string; keys: unknown[] }> {
  const keys: unknown[] = []
  const server = createServer()
  server.on('stream', (stream: ServerHttp2Stream, headers) => {
    // The client resets a stream that it has given up on.
    stream.on('error', () => {})
    replies[keys.push(headers.authorization) - 1]?.(stream)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  return { address: `127.0.0.1:${(server.address() as AddressInfo).port}`, keys }
}

it.each([
  ['http://localhost:19530/', 'localhost:19530', false],
  ['milvus', 'milvus:19530', false],
  ['https://vectors.example', 'vectors.example:443', true],
  ['[::1]:1234', '[::1]:1234', false],
])('reads the address %s', (uri, address, ssl) => {
  expect(clientConfigOf({ uri })).toMatchObject({ address, ssl })
})

it.each([{ uri: './a.db' }, { uri: 'a.db' }, { uri: 'http://a:b@c' }, { collection: 'a-b' }])(
  'refuses %o',
  (options) => expect(() => new MilvusVectorStore(options)).toThrow(/Milvus/),
)

it('sends the token, tries again while Milvus is unavailable, and names a refused key', async () => {
  const { address, keys } = await serve(grpcStatus(14), grpcStatus(16))
  await expect(new MilvusVectorStore({ address, token: 'k' }).manifest()).rejects.toMatchObject({
    code: 'milvus_unauthorized',
  })
  expect(keys).toEqual([btoa('k'), btoa('k')])
})

it.each([
  [14, 'cannot be reached'],
  [12, 'did not answer as Milvus does'],
])('names the cause of gRPC status %i', async (code, words) => {
  const { address } = await serve(grpcStatus(code))
  await expect(new MilvusVectorStore({ address, maxRetries: 0 }).manifest()).rejects.toThrow(
    `Milvus at ${address} ${words}`,
  )
})

it('gives up on a server that never answers', async () => {
  const { address } = await serve()
  await expect(new MilvusVectorStore({ address, timeout: 50 }).manifest()).rejects.toThrow(
    'did not answer in time',
  )
})

it('stops waiting when its run is cancelled', async () => {
  const run = new AbortController()
  const { address } = await serve(() => run.abort(new Error('Cancelled')))
  const waiting = withScope({ signal: run.signal }, () =>
    new MilvusVectorStore({ address }).manifest(),
  )
  await expect(waiting).rejects.toThrow('Cancelled')
})
