import type { Page, Route } from '@playwright/test'
import { type ChatPage, expect, test } from '../support/index.ts'
import { app, model, servePage } from './shared-server.ts'

servePage()

const newChat = (page: Page) => page.getByRole('button', { name: 'New chat', exact: true }).click()

/** The next request to this address waits for the test. */
async function intercept(page: Page, url: string): Promise<() => Promise<Route>> {
  const routes: Route[] = []
  await page.route(url, (route) => void routes.push(route), { times: 1 })
  return () =>
    expect
      .poll(() => routes.length)
      .toBe(1)
      .then(() => routes[0]!)
}

async function edit({ page, questions }: ChatPage, text: string): Promise<void> {
  await questions.first().getByRole('button', { name: 'Edit' }).click()
  await page.getByRole('textbox', { name: 'Edit your question' }).fill(text)
  await page.keyboard.press('Enter')
}

test('a second tab catches up, and one that cannot goes by what it shows', async ({
  page,
  chat,
  allowErrors,
}) => {
  allowErrors(/status of 404/)
  await chat.open()
  await chat.ask('one')
  const live = await chat.inSecondTab()
  const deaf = await chat.inSecondTab({ isDeaf: true })

  await edit(chat, 'uno')
  await expect(live.answers).toHaveText(['You said: uno'])
  await live.idle()
  await deaf.ask('two')
  for (const tab of [deaf, live, chat]) await expect(tab.answers).toHaveText([/one/, /two/])

  await chat.choose('Rename')
  await page.getByRole('textbox', { name: 'Title' }).fill('Counting')
  await page.keyboard.press('Enter')
  await expect(live.sidebar.getByRole('link', { name: 'Counting' })).toBeVisible()
  await expect(live.page).toHaveTitle(/^Counting/)

  await live.box.fill('three')
  await chat.choose('Delete')
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click()
  await expect(live.page.getByRole('heading', { name: 'Chat not found' })).toBeVisible()
  await expect(live.sidebar.getByRole('link', { name: 'Counting' })).toHaveCount(0)
  await deaf.send('tres')
  await expect(deaf.alerts).toContainText('has been deleted')
  await expect(deaf.box).toHaveValue('tres')
  expect(await (await page.request.get('api/chats')).json()).toMatchObject({ chats: [] })

  await live.page.getByRole('button', { name: 'Move my message to a new chat' }).click()
  await live.sendButton.click()
  await expect(live.answers).toHaveText(['You said: three'])
})

test('a send is neither doubled nor stopped by accident', async ({ page, chat, allowErrors }) => {
  allowErrors(/net::ERR_/)
  await chat.open()
  const first = await intercept(page, '**/api/chat')
  await chat.send('one')
  await (await first()).fetch()
  await (await first()).abort()
  await expect(chat.answers).toHaveText(['You said: one'])
  await expect(chat.box).toHaveValue('')
  await expect(chat.alerts).toHaveCount(0)

  // This time the page cannot find out, so the person sends it again.
  await page.route('**/api/{chats/*,health}', (route) => route.abort())
  const second = await intercept(page, '**/api/chat')
  await chat.send('two')
  await (await second()).fetch()
  await (await second()).abort()
  await expect(chat.box).toHaveValue('two')
  await chat.sendButton.click()
  await expect(chat.answers).toHaveCount(2)
  await page.unrouteAll()
  await page.reload()
  await expect(chat.questions).toHaveText(['one', 'two'])

  const stream = model.willStream()
  await chat.box.fill('three')
  await chat.sendButton.dblclick({ delay: 50 })
  stream.write('To the')
  await expect(chat.answer).toHaveText('To the')
  stream.end(' end')
  await chat.idle()
  await expect(chat.answer).toHaveText('To the end')
})

test('what was typed outlasts a refusal, a reload and leaving the chat', async ({
  page,
  chat,
  allowErrors,
}) => {
  allowErrors(/status of 429/)
  const refusal = { status: 429, json: { error: { code: 'limit', message: 'Not now.' } } }
  await chat.open()
  const slow = await intercept(page, '**/api/chat')
  await chat.send('one')
  await newChat(page)
  await expect(chat.questions).toHaveCount(0)
  await (await slow()).fulfill(refusal)
  await page.getByRole('button', { name: 'Show it' }).click()
  await expect(chat.box).toHaveValue('one')

  const stream = model.willStream()
  await chat.sendButton.click()
  await chat.box.fill('queued')
  await chat.box.press('Enter')
  await expect(page).toHaveURL(/chat\//)
  await newChat(page)
  stream.end('Done')
  await expect.poll(() => app.model?.requests.at(-1)?.messages.at(-1)?.content).toBe('queued')
  await page.goBack()
  await expect(chat.answers).toHaveText(['Done', 'You said: queued'])
  await chat.idle()

  await page.route('**/api/chat', (route) => route.fulfill(refusal), { times: 1 })
  await edit(chat, 'uno')
  await expect(chat.alerts).toHaveText('Not now.')
  await intercept(page, '**/api/chat')
  const notes = { name: 'notes.txt', mimeType: 'text/plain', buffer: Buffer.from('Notes') }
  await page.locator('input[type=file]').setInputFiles(notes)
  await chat.send('never arrives')
  await expect(chat.questions).toHaveCount(3)
  await page.reload()
  await expect(page.getByRole('textbox', { name: 'Edit your question' })).toHaveValue('uno')
  await expect(chat.box).toHaveValue('never arrives')
  await expect(page.getByRole('list', { name: 'Attachments' })).toHaveText('notes.txt5 B')
})

test('a file that cannot be read holds the send, and is then told of', async ({ page, chat }) => {
  await chat.open()
  const upload = await intercept(page, '**/api/files')
  const broken = { name: 'plan.docx', mimeType: 'application/zip', buffer: Buffer.from([0, 1, 2]) }
  await page.locator('input[type=file]').setInputFiles([broken, { ...broken, name: 'a.blend' }])
  await chat.box.fill('What is the plan?')
  await chat.box.press('Enter')
  await (await upload()).continue()
  await expect(chat.alerts.last()).toContainText('Not sent yet')
  await expect(chat.questions).toHaveCount(0)

  model.will('I could not read it.')
  await page.getByRole('button', { name: 'Send anyway' }).click()
  await expect(chat.answer.getByRole('note')).toContainText([
    'plan.docx could not be read',
    '.blend files cannot be read. Save it as PDF',
  ])
  await expect(page.getByRole('log')).not.toContainText(/registerReader|Administrator/)
  await chat.idle()
  expect(app.model?.requests.at(-1)?.messages.at(-1)?.content).toContain('plan.docx could not')
})

test('what could not be loaded while offline works afterwards', async ({
  page,
  context,
  chat,
  allowErrors,
}) => {
  allowErrors(/net::ERR_/, /could not be loaded/)
  await chat.open('Question')
  await page.route('**/_next/static/**', (route) => route.abort())
  await page.route('**/api/health', (route) => route.abort())
  await chat.ask('Book')
  await expect(chat.alerts).toContainText('could not be loaded')
  await context.setOffline(true)
  await page.unrouteAll()
  await chat.choose('Rename')
  await expect(chat.alerts.last()).toContainText('cannot be reached')

  await context.setOffline(false)
  await expect(page.getByRole('form', { name: 'How many seats?' })).toBeVisible()
  await expect(chat.alerts).toHaveCount(0)
  await chat.choose('Rename')
  await expect(page.getByRole('dialog', { name: 'Rename chat' })).toBeVisible()
})
