import { gzipSync } from 'node:zlib'
import type { Page } from '@playwright/test'
import { expect, expectAccessible, serve, test } from '../support/index.ts'
import { longChat, openCanvas, streamLetters } from './heavy-chats.ts'
import { Model } from './model.ts'

const model = new Model()
serve({ entry: 'e2e/page/server.ts', copy: ['layout'], model: model.script })

/** The gzipped size of every script that opening `url` loads, inline and layout ones included. */
async function scriptKibibytes(
  page: Page,
  url: string,
  ready: () => Promise<void>,
): Promise<number> {
  await page.goto(url)
  await ready()
  await page.waitForLoadState('networkidle')
  const { urls, inline } = await page.evaluate(() => ({
    urls: performance.getEntriesByType('resource').map(({ name }) => name),
    inline: Array.from(document.scripts, (script) => script.text).join(''),
  }))
  const scripts = [...new Set(urls)].filter((url) => /\.m?js(\?|$)|\/api\/layout/.test(url))
  const bodies = await Promise.all(scripts.map(async (url) => (await page.request.get(url)).body()))
  expect(bodies.length).toBeGreaterThan(0)
  return [inline, ...bodies].reduce((sum, body) => sum + gzipSync(body).length, 0) / 1024
}

test('loads at most 300 KiB of gzipped JavaScript, for a new chat or a stored one', async ({
  page,
  chat,
}) => {
  const fresh = await scriptKibibytes(page, './', () => expect(chat.box).toBeVisible())
  await chat.ask('**Hello**')
  const stored = await scriptKibibytes(page, page.url(), () =>
    expect(chat.answer).toContainText('Hello'),
  )
  console.log(
    `    JavaScript: ${fresh.toFixed(0)} KiB for a new chat, ${stored.toFixed(0)} KiB for a stored one`,
  )
  expect(Math.max(fresh, stored)).toBeLessThanOrEqual(300)
})

test('sets a policy with a fresh nonce, no other origin and no eval', async ({ request }) => {
  const [first, second] = await Promise.all([request.get('./'), request.get('./chat/any')])
  const policy = first.headers()['content-security-policy']
  expect(policy).toMatch(/script-src 'self' 'nonce-[\w=]+';/)
  expect(policy).not.toMatch(/unsafe-eval|https?:|\*/)
  expect(second.headers()['content-security-policy']).toContain('nonce-')
  expect(second.headers()['content-security-policy']).not.toBe(policy)
  expect(first.headers()['set-cookie']).toMatch(/HttpOnly/i)
})

test('opens a chat of 500 messages at its end, and streams into it', async ({ chat }) => {
  const steps = await longChat(chat, model)
  await steps.open()
  await expect(chat.answer).toBeInViewport()
  await steps.ask()
  await steps.stream(20)
})

test('shows 10,000 one-letter deltas exactly, with the canvas open', async ({ chat }) => {
  await openCanvas(chat)
  await streamLetters(chat, model)
  await expect(chat.box).toHaveValue('x'.repeat(10))
})

test('works at 360 px by keyboard alone', async ({ page, chat }) => {
  await page.setViewportSize({ width: 360, height: 640 })
  await chat.open()
  await expectAccessible(page)
  model.will(
    `${'long'.repeat(50)}\n\n\`\`\`\n${'wide '.repeat(50)}\n\`\`\`\n\n${'| cell '.repeat(12)}|\n${'|-'.repeat(12)}|`,
  )
  await page.keyboard.type('Hello')
  await page.keyboard.press('Enter')
  await expect(chat.answer.getByRole('table')).toBeVisible()
  const overflow = (log: Element) => (log.parentElement?.scrollWidth ?? NaN) - log.clientWidth
  expect(await page.getByRole('log').evaluate(overflow)).toBe(0)

  await page.keyboard.press('Tab')
  await page.keyboard.press('Tab')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('menuitemradio', { name: 'Agent' })).toBeFocused()
  await page.keyboard.press('ArrowDown')
  await expect(page.getByRole('menuitemradio', { name: 'Parts' })).toBeFocused()
  await page.keyboard.press('Enter')
  await expect(page.getByRole('button', { name: 'Workflow: Parts' })).toBeFocused()

  const toggle = page.getByRole('button', { name: 'Show sidebar' })
  await toggle.press('Enter')
  await expect(page.getByRole('button', { name: 'New chat' })).toBeFocused()
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Dark theme' }).press('Enter')
  await page.keyboard.press('Escape')
  await expect(toggle).toBeFocused()
  await page.reload()
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark')
})

test('shows how far indexing is until it ends', async ({ page, chat }) => {
  // Real indexing of a few files is over before the page has loaded.
  await page.route('**/api/config', async (route) => {
    const config = await (await route.fetch()).json()
    await route.fulfill({ json: { ...config, indexing: { done: 3, total: 12 } } })
  })
  await chat.open()
  const progress = page.getByRole('progressbar', { name: 'Indexing documents: 3 of 12' })
  await expect(progress).toBeVisible()
  await page.unrouteAll({ behavior: 'wait' })
  await expect(progress).toBeHidden()
})
