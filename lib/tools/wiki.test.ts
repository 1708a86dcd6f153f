import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { expect, onTestFinished, test } from 'vitest'
import { warningsForTest } from '../../test/warnings-for-test.ts'
import { wiki } from './wiki.ts'

/** Each of `waits` is the `Retry-After` of a 429, before the real answer. */
async function standIn(body: object, status = 200, waits: string[] = [], userAgent?: string) {
  const urls: URL[] = []
  const agents: unknown[] = []
  const server = createServer((request, response) => {
    const wait = waits[urls.length]
    urls.push(new URL(request.url!, baseUrl))
    agents.push(request.headers['user-agent'])
    response.setHeader('connection', 'close')
    if (wait) response.writeHead(429, { 'retry-after': wait }).end('Too many requests')
    else response.writeHead(status).end(JSON.stringify(body))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return { urls, agents, search: wiki({ baseUrl, maxLength: 13, userAgent }) }
}

test('returns the start of the best article, and the query stays text', async () => {
  const pages = [{ title: 'Cria', extract: 'A young llama or alpaca.', fullurl: '/wiki/Cria' }]
  const { search, urls } = await standIn({ query: { pages } })
  const query = 'cria & action=edit #1'
  expect(await search.call({ query })).toEqual({
    title: 'Cria',
    content: 'A young llama…',
    url: '/wiki/Cria',
  })
  expect([urls[0]?.pathname, urls[0]?.searchParams.get('gsrsearch')]).toEqual(['/w/api.php', query])
})

test.each([
  [{ batchcomplete: true }, 200, 'No article matches'],
  [{ error: { info: 'Search is off' } }, 200, 'Search is off'],
  [{}, 503, 'status 503'],
])('tells the model about %j with status %i', async (body, status, message) => {
  const { search } = await standIn(body, status)
  expect(await search.call({ query: 'cria' })).toEqual({
    error: { kind: 'tool-error', message: expect.stringContaining(message) },
  })
})

test('refuses a language that is not a code', async () => {
  const { search, urls } = await standIn({})
  expect(await search.call({ query: 'cria', lang: 'en.example/' })).toMatchObject({
    error: { kind: 'invalid-arguments' },
  })
  expect(urls).toEqual([])
})

test('names its operator, and waits out a short limit', async () => {
  const userAgent = 'Shop/1.0 (ops@shop.example)'
  const pages = [{ title: 'Cria' }]
  const { search, agents } = await standIn({ query: { pages } }, 200, ['0'], userAgent)
  expect(await search.call({ query: 'cria' })).toMatchObject({ title: 'Cria' })
  expect(agents).toEqual([userAgent, userAgent])
})

test.each([[['600']], [['0', '0', '0']]])('gives up after the waits %j', async (waits) => {
  const warnings = warningsForTest()
  const { search, urls } = await standIn({}, 200, waits)
  expect(await search.call({ query: 'cria' })).toEqual({
    error: { kind: 'tool-error', message: expect.stringContaining('too many requests') },
  })
  expect(urls).toHaveLength(waits.length)
  expect(warnings).toEqual([expect.stringContaining('wiki({ userAgent')])
})

test('refuses a user agent that no header can hold', () => {
  expect(() => wiki({ userAgent: 'Shop\n1.0' })).toThrow('one line')
})
