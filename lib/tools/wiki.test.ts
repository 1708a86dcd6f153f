import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { expect, onTestFinished, test } from 'vitest'
import { wiki } from './wiki.ts'

async function standIn(body: object, status = 200) {
  const urls: URL[] = []
  const server = createServer((request, response) => {
    urls.push(new URL(request.url!, baseUrl))
    response.writeHead(status, { connection: 'close' }).end(JSON.stringify(body))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return { urls, search: wiki({ baseUrl, maxLength: 13 }) }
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
