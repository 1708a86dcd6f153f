import { afterEach, expect, test, vi } from 'vitest'
import { imageSource, linkTarget } from './safe-url.ts'

afterEach(() => vi.unstubAllGlobals())

test.each(['javascript:alert(1)', ' JaVa\tScript:alert(1)', 'data:text/html,a', 'file:///a', ''])(
  'does not link to %j',
  (url) => expect(linkTarget(url)).toBeUndefined(),
)

test.each([
  'https://images.example/api/files/a.png',
  '//images.example/api/files/a.png',
  '/\\images.example/api/files/a.png',
  '/api/files/../chats',
])('does not fetch %j', (url) => expect(imageSource(url)).toBeUndefined())

test('puts the base path before our own files only', async () => {
  vi.stubGlobal('document', { documentElement: { dataset: { basePath: '/help' } } })
  vi.resetModules()
  const { imageSource, linkTarget } = await import('./safe-url.ts')
  expect(imageSource('/api/files/output/a%20b.png')).toBe('/help/api/files/output/a%20b.png')
  expect(linkTarget('/api/files/data/a.pdf#page=2')).toBe('/help/api/files/data/a.pdf#page=2')
  expect(linkTarget('https://example.com/a')).toBe('https://example.com/a')
})
