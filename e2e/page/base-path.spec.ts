import { expect, serve, test } from '../support/index.ts'

serve({ entry: 'e2e/page/base-path-server.ts', copy: ['data', 'components', 'layout'] })

test('serves the prebuilt page, with all that it loads later, under a path', async ({
  page,
  chat,
}) => {
  const outside: string[] = []
  await chat.open()
  await expect(page).toHaveURL(/\/help\/desk$/)
  page.context().on('request', (request) => {
    if (!/^blob:|^data:|\/help\/desk(\/|$)/.test(request.url())) outside.push(request.url())
  })

  await chat.indexed()
  await chat.ask('How often should I water a raised bed?')
  await expect(page).toHaveURL(/\/help\/desk\/chat\/\w+$/)
  await page.reload()
  await chat.answer
    .getByRole('button', { name: /^Source \d: raised-bed-guide.pdf/ })
    .first()
    .click()
  await expect(chat.canvas.locator('mark:visible').first()).toBeVisible()

  await page.getByRole('button', { name: 'New chat' }).first().click()
  await chat.pickWorkflow('Digest')
  await chat.ask('Returns')
  await page.getByRole('button', { name: 'Save', exact: true }).click()
  await expect(chat.answer.locator('a[download]')).toHaveAttribute(
    'href',
    /^\/help\/desk\/api\/files\//,
  )
  expect(outside).toEqual([])
})

test('keeps redirects and the way back under that path, and serves nothing outside it', async ({
  request,
}) => {
  const get = (path: string) => request.get(path, { maxRedirects: 0 })
  expect((await get('/help/desk/chat/a/')).headers().location).toBe('/help/desk/chat/a')
  const missing = await get('/help/desk/nowhere')
  expect([missing.status(), await missing.text()]).toEqual([
    404,
    expect.stringContaining('href="/help/desk"'),
  ])
  expect(await (await get('/help/desk/api/nowhere')).json()).toMatchObject({
    error: { code: 'not_found' },
  })
  for (const path of ['/api/health', '/chat/a']) expect((await get(path)).status()).toBe(404)

  const headers = (await get('/help/desk')).headers()
  expect(headers['content-security-policy']).toContain(
    "frame-ancestors 'self' https://shop.example",
  )
  expect(headers['x-frame-options']).toBeUndefined()
})
