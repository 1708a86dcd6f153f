import { once } from 'node:events'
import { createServer, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { expect, it, onTestFinished } from 'vitest'
import { WordEmbedding } from '../../../../test/word-embedding.ts'
import { withScope } from '../../../core/scope.ts'
import { VectorStoreIndex } from '../index.ts'
import { syncSite } from './sync-site.ts'

type Reply = string | number | ((response: ServerResponse) => unknown)

async function startSite(pages: Record<string, Reply>) {
  const requests: string[] = []
  const server = createServer(({ url = '' }, response) => {
    requests.push(url)
    const reply = pages[url] ?? 404
    if (typeof reply === 'function') reply(response)
    else if (typeof reply === 'number') response.writeHead(reply).end()
    else response.writeHead(200, { 'content-type': 'text/html' }).end(reply)
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  const embedModel = new WordEmbedding()
  const index = new VectorStoreIndex({ embedModel })
  return {
    origin,
    requests,
    embedModel,
    sync: (path = '/', maxPages?: number) =>
      syncSite({ store: index.vectorStore, embedModel }, origin + path, { maxPages }),
    async pathsWith(query: string) {
      const hits = await index.asRetriever({ mode: 'keyword', similarityTopK: 50 }).retrieve(query)
      return hits.map(({ node }) => String(node.metadata.url).replace(origin, '')).sort()
    },
  }
}

const page = (text: string, ...links: string[]) =>
  `<p>${text}</p>${links.map((link) => `<a href="${link}"></a>`).join('')}`
const redirect =
  (location: string): Reply =>
  (response) =>
    response.writeHead(302, { location }).end()
const typed =
  (type: string, body: string | Buffer): Reply =>
  (response) =>
    response.writeHead(200, { 'content-type': type }).end(body)

it('indexes what it may reach on one origin, under the address of each page', async () => {
  const other = await startSite({ '/': page('apple abroad') })
  const home = page(
    'apple home',
    'docs/#top',
    '/old',
    '/away',
    '/loop',
    '/private/a',
    '/hidden',
    '/index.html',
    '/broken',
    other.origin,
    'mailto:a@b.c',
    'http://[',
  )
  const site = await startSite({
    '/robots.txt': typed('text/plain', 'User-agent: *\nDisallow: /private/\n'),
    '/': home,
    '/index.html': home,
    '/docs/': page('apple docs', 'a.php?id=1&amp;x=2', 'prices', '100%.txt', '/sneak'),
    '/docs/a.php?id=1&x=2': typed(
      'text/html; charset=windows-1251',
      Buffer.from('apple \xec\xe8\xf0', 'latin1'),
    ),
    '/docs/prices': typed('text/csv', 'fruit,price\napple,1\n'),
    '/docs/100%.txt': typed('text/plain', 'apple text'),
    '/old': redirect('/new'),
    '/new': page('apple new'),
    '/away': redirect(other.origin),
    '/loop': redirect('/loop'),
    '/sneak': redirect('/private/b'),
    '/hidden': `<meta name="robots" content="noindex, nofollow">${page('apple hidden', '/behind')}`,
  })
  const { skipped } = await site.sync()
  expect(await site.pathsWith('apple')).toEqual([
    '/',
    '/docs/',
    '/docs/100%.txt',
    '/docs/a.php?id=1&x=2',
    '/docs/prices',
    '/new',
  ])
  expect(await site.pathsWith('мир')).toHaveLength(1)
  expect(skipped.map(({ code }) => code)).toEqual(['other-site', 'noindex', 'not-found'])
  expect(other.requests).toEqual([])
  expect(site.requests.join()).not.toMatch(/private|behind/)
  expect(new Set(site.requests).size).toBe(site.requests.length)
})

it('removes what is gone on the next crawl, and keeps what it could not see', async () => {
  const pages: Record<string, Reply> = {
    '/': page('apple home', '/a', '/b', '/c', '/d'),
    '/a': page('apple a', '/a/deep'),
    ...Object.fromEntries(
      ['/a/deep', '/b', '/c', '/d'].map((path) => [path, page(`apple ${path}`)]),
    ),
  }
  const site = await startSite(pages)
  expect(await site.sync()).toMatchObject({ indexed: 6 })
  const embedded = site.embedModel.texts.length

  Object.assign(pages, { '/': page('apple home', '/a', '/b'), '/a': 503, '/b': 410, '/c': 404 })
  expect(await site.sync()).toMatchObject({ removed: 2, skipped: [{ code: 'unreadable' }] })
  expect(await site.pathsWith('apple')).toEqual(['/', '/a', '/a/deep', '/d'])
  expect(site.embedModel.texts).toHaveLength(embedded)

  for (const [path, status] of [
    ['/robots.txt', 500],
    ['/', 404],
  ] as const) {
    const before = pages[path] ?? 404
    pages[path] = status
    await expect(site.sync()).rejects.toThrow(`left as it is. It answered ${status}`)
    pages[path] = before
  }
  pages['/a'] = page('apple a')
  await site.sync()
  expect(await site.pathsWith('apple')).toEqual(['/', '/a'])
})

it('stops at its limits on a site and a page that never end', async () => {
  const endless: Reply = (response) => {
    const write = () => response.write('x'.repeat(10_000), (error) => error || setImmediate(write))
    write()
  }
  const site = await startSite(
    new Proxy<Record<string, Reply>>(
      {},
      {
        get: (_, path: string) =>
          ({ '/robots.txt': 404, '/big': endless })[path] ?? page(path, '/big', `${path}x`),
      },
    ),
  )
  const app = { root: '.', fileLimits: { fileBytes: 100_000 } }
  expect(await withScope({ app }, () => site.sync('/', 5))).toMatchObject({
    indexed: 4,
    skipped: [{ code: 'too-large' }],
    warnings: [{ code: 'too-many-pages' }],
  })
  expect(site.requests).toHaveLength(6)
})

it.each([
  ['index, follow, max-image-preview:none', ['/', '/a']],
  ['nofollow noarchive', ['/']],
])('takes the robots tag "%s" at its word', async (content, paths) => {
  const home = `<meta name="robots" content="${content}">${page('apple home', '/a')}`
  const site = await startSite({ '/': home, '/a': page('apple a') })
  await site.sync()
  expect(await site.pathsWith('apple')).toEqual(paths)
})
