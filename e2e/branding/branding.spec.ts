import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { expect, expectAccessible, serve, test } from '../support/index.ts'

const image = (fill: string) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="48" height="24"><rect width="48" height="24" fill="${fill}"/></svg>`

/** Whether the first and the last letter of a link's text lie inside it. */
function shownEnds(link: Element): boolean[] {
  const text = document.createTreeWalker(link, NodeFilter.SHOW_TEXT).nextNode() as Text
  const box = link.getBoundingClientRect()
  return [0, text.length - 1].map((at) => {
    const letter = new Range()
    letter.setStart(text, at)
    letter.setEnd(text, at + 1)
    const { left, right } = letter.getBoundingClientRect()
    return left >= box.left && right <= box.right
  })
}

/** A shop with a strict policy of its own. As `localhost`, it is another site than `127.0.0.1`. */
const shop = createServer((request, response) => {
  if (request.url === '/favicon.ico') return void response.writeHead(204).end()
  if (request.url === '/logo.svg') {
    return void response.writeHead(200, { 'Content-Type': 'image/svg+xml' }).end(image('red'))
  }
  const policy = `default-src 'self'; script-src ${app.url}; frame-src ${app.url}; require-trusted-types-for 'script'`
  response.writeHead(200, { 'Content-Type': 'text/html', 'Content-Security-Policy': policy })
  response.end(`<!doctype html><script src="${app.url}help/embed.js"></script><h1>Shop</h1>`)
})
const shopAt = (host: string) => `http://${host}:${(shop.address() as AddressInfo).port}`
const env = { OPTIONS: '' }

test.beforeAll(async () => {
  await once(shop.listen(0, '127.0.0.1'), 'listening')
  env.OPTIONS = JSON.stringify({
    basePath: '/help',
    frameAncestors: [shopAt('localhost')],
    uiConfig: {
      logo: `${shopAt('127.0.0.1')}/logo.svg`,
      favicon: 'brand/icon.svg',
      accentColor: '#ffcc00',
      locale: 'he-IL',
      strings: {
        'What would you like to know?': 'מה תרצו לדעת? </script>',
        'Open the chat': 'Ask us',
        'Page not found': 'הדף לא נמצא',
      },
    },
  })
})
test.afterAll(() => void shop.close())
test.beforeEach(({ allowErrors }) => allowErrors(new RegExp(`origin: ${shopAt('[\\w.]+')}/`)))

const app = serve({
  entry: 'e2e/branding/server.ts',
  env,
  copy: ['layout'],
  files: { 'brand/icon.svg': image('blue') },
})

test('takes on a logo, a favicon, a colour and a language', async ({ page, chat, request }) => {
  await chat.open()
  await expect(page.locator('html')).toHaveAttribute('lang', 'he-IL')
  await expect(page.getByRole('heading', { name: 'מה תרצו לדעת? </script>' })).toBeVisible()
  expect((await chat.sidebar.boundingBox())!.x).toBeGreaterThan(1000)
  await expect(page.locator('header img')).toHaveJSProperty('naturalWidth', 48)
  const icon = await page.locator('link[rel=icon]').getAttribute('href')
  expect(await (await request.get(icon!)).text()).toBe(image('blue'))

  await expect(chat.box).toHaveCSS('direction', 'rtl')
  await chat.box.fill('Hello')
  await expect(chat.box).toHaveCSS('direction', 'ltr')
  await expect(chat.sendButton).toHaveCSS('background-color', 'rgb(255, 204, 0)')
  await chat.ask('A poster for the spring sale of garden tools and seeds')
  const row = chat.sidebar.getByRole('link')
  expect(await row.evaluate(shownEnds), 'a long title is cut at its own end').toEqual([true, false])
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Chat options' }).click()
  await expect(page.getByRole('menu')).toHaveCSS('direction', 'rtl')
  expect(await (await request.get('/help/nowhere')).text()).toContain('הדף לא נמצא')
})

test('puts a chat on a site that may frame it, and keeps its visitor', async ({
  page,
  allowErrors,
}) => {
  const frame = page.frameLocator('iframe')
  await page.goto(shopAt('localhost'))
  await expect(page.locator('iframe')).toHaveCount(0)
  await page.getByRole('button', { name: 'Ask us' }).press('Enter')
  await frame.getByRole('textbox', { name: 'Message' }).fill('A poster')
  await page.getByRole('button', { name: 'Close the chat' }).click()
  await expect(page.locator('iframe')).toBeHidden()
  await page.getByRole('button', { name: 'Ask us' }).click()
  await frame.getByRole('button', { name: 'Send' }).click()
  await frame.getByRole('button', { name: /poster\.html/ }).click()
  const preview = frame.frameLocator('iframe').locator('iframe').first().contentFrame()
  await expect(preview.getByRole('heading')).toHaveText('Sale')

  await page.reload()
  await page.getByRole('button', { name: 'Ask us' }).click()
  await frame.getByRole('button', { name: 'Show sidebar' }).click()
  await expect(frame.getByRole('link', { name: 'A poster' })).toBeVisible()

  allowErrors(/frame-ancestors/)
  await page.goto(shopAt('127.0.0.1'))
  const refusal = page.waitForEvent('console', (message) => /frame-ancestors/.test(message.text()))
  await page.getByRole('button', { name: 'Ask us' }).click()
  await refusal
})
