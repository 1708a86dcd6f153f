import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { expect, expectAccessible, serve, test } from '../support/index.ts'
import { Model } from './model.ts'

const llamaCloud = createServer((request, response) => {
  const indexes = ['manuals', 'contracts'].map((name) => ({ id: name, name }))
  const body = request.url?.includes('projects') ? [{ id: 'p', name: 'Legal' }] : { items: indexes }
  response.writeHead(200, { 'Content-Type': 'application/json' }).end(JSON.stringify(body))
})
const env: Record<string, string> = {
  FLOWHOST_API_KEY: 'open-sesame',
  LLAMA_CLOUD_API_KEY: 'llx-a',
}

test.beforeAll(async () => {
  await once(llamaCloud.listen(0, '127.0.0.1'), 'listening')
  env.LLAMA_CLOUD_BASE_URL = `http://127.0.0.1:${(llamaCloud.address() as AddressInfo).port}`
})
test.afterAll(() => void llamaCloud.close())

const model = new Model()
serve({
  entry: 'e2e/page/server.ts',
  args: ['--dev', '--index-selector'],
  env,
  model: model.script,
})

test('asks for the API key once, and keeps a message that meets a changed one', async ({
  page,
  chat,
  allowErrors,
}) => {
  allowErrors(/status of 401/)
  await page.goto('./')
  const key = page.getByRole('textbox', { name: 'API key' })
  await key.fill('wrong')
  await key.press('Enter')
  await expect(page.getByRole('main').getByRole('alert')).toContainText(/key/i)
  await expectAccessible(page)
  await key.fill('open-sesame')
  await key.press('Enter')
  await page.getByRole('button', { name: 'Hello there' }).click()
  await expect(chat.answer).toHaveText('You said: Hello there')
  await page.reload()
  await expect(chat.answer).toHaveText('You said: Hello there')

  const refusal = { error: { code: 'api_key_required', message: 'Send the key.' } }
  await page.route('**/api/chat', (route) => route.fulfill({ status: 401, json: refusal }), {
    times: 1,
  })
  await chat.send('Keep me')
  await key.fill('open-sesame')
  await key.press('Enter')
  await expect(chat.alerts).toHaveText(/^Your message was not sent/)
  await expect(chat.box).toHaveValue('Keep me')
})

test.describe('with the key', () => {
  test.use({ extraHTTPHeaders: { Authorization: 'Bearer open-sesame' } })

  test('sends the chosen LlamaCloud index with each message', async ({ page, chat }) => {
    await chat.open('Index')
    await page.getByRole('button', { name: /^Index:/ }).click()
    await page.getByRole('menuitemradio', { name: 'contracts' }).click()
    await chat.ask('Which?')
    await expect(chat.answer).toHaveText('{"project":"Legal","pipeline":"contracts"}')
  })

  test('shows payloads and the graph in dev mode', async ({ page, chat }) => {
    await chat.open()
    model.will({ toolCalls: [{ name: 'weather', args: { town: 'Lyon' } }] }, 'Pack a hat.')
    await chat.ask('Weather?')
    await page.getByRole('button', { name: 'Inspect' }).click()
    const inspector = page.getByRole('region', { name: 'Inspector' })
    await inspector.getByRole('button', { name: 'tool weather' }).click()
    await expect(inspector).toContainText('Sunny in Lyon')
    await inspector.getByRole('button', { name: 'Graph' }).click()
    await expect(inspector.getByRole('img', { name: /Steps taken: \w/ })).toBeVisible()
  })
})
