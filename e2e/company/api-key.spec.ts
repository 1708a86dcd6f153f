import { expect, serve, test } from '../support/index.ts'

const env = { FLOWHOST_API_KEY: 'first' }
const app = serve({ entry: 'e2e/page/server.ts', args: ['--dev'], env, model: () => 'Hello.' })

test(
  'asks for a changed key over the page, and lets this machine manage a server in dev mode',
  { tag: '@slow' },
  async ({ page, chat, allowErrors }) => {
    allowErrors(/status of 401|ERR_CONNECTION/)
    const key = page.getByRole('textbox', { name: 'API key' })
    await page.goto('library')
    await key.fill('first')
    await key.press('Enter')
    await expect(page.getByText('There are no documents yet.')).toBeVisible()
    await expect(page.getByRole('button', { name: 'Add files' })).toBeVisible()
    await page.getByRole('link', { name: 'Admin' }).click()
    await expect(page.getByText('Nothing was asked in this period.')).toBeVisible()

    await chat.open()
    await chat.box.fill('Still here?')
    await app.kill()
    env.FLOWHOST_API_KEY = 'second'
    await app.start()
    await page.evaluate(() => dispatchEvent(new Event('focus')))
    await key.fill('second')
    await key.press('Enter')
    await expect(chat.box).toHaveValue('Still here?')
    await chat.sendButton.click()
    await expect(chat.answer).toHaveText('Hello.')
  },
)
