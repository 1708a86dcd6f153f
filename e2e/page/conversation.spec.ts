import { readFileSync } from 'node:fs'
import { expect, expectAccessible, test } from '../support/index.ts'
import { app, model, servePage } from './shared-server.ts'

servePage()

test.describe('streaming', () => {
  test('shows each answer once after a reload in mid-stream, and Stop keeps the text', async ({
    page,
    chat,
  }) => {
    await chat.open()
    model.will('apple')
    await chat.ask('First')
    const stream = model.willStream()
    await chat.send('Second')
    stream.write('banana')
    await expect(chat.answer).toHaveText('banana')

    await page.reload()
    await expect(chat.answers).toHaveText(['apple', 'banana'])
    stream.write(' split')
    await expect(chat.answer).toHaveText('banana split')
    await chat.stopButton.click()
    await expect(chat.answer).toHaveText('banana splitStopped')
    await expect.poll(() => app.model?.requests.at(-1)?.aborted).toBe(true)

    await page.reload()
    await expect(chat.answers).toHaveText(['apple', 'banana splitStopped'])
  })

  test('follows the stream until the person scrolls up', async ({ page, chat }) => {
    await chat.open()
    const stream = model.willStream()
    await chat.send('Count')
    stream.write(`${'Line\n\n'.repeat(60)}First end`)
    await expect(chat.answer.getByText('First end')).toBeInViewport()

    await chat.answer.getByText('First end').hover()
    await page.mouse.wheel(0, -5000)
    await expect(chat.questions).toBeInViewport()
    stream.end('\n\nSecond end')
    await chat.idle()
    await expect(chat.questions).toBeInViewport()
    await page.getByRole('button', { name: 'Scroll to the end' }).click()
    await expect(chat.answer.getByText('Second end')).toBeInViewport()
  })

  test('holds a message entered during an answer until that ends', async ({ chat }) => {
    await chat.open()
    const stream = model.willStream()
    await chat.send('First')
    await chat.box.fill('Second')
    await chat.box.press('Enter')
    stream.end('Done')
    await expect(chat.answers).toHaveText(['Done', 'You said: Second'])
  })

  test('shows an answer that comes later as one of its own', async ({ chat }) => {
    await chat.open('Reminder')
    await chat.send('Remind me')
    await expect(chat.answers).toHaveText(['I will.', 'It is time.'])
    await expect(chat.answers.getByRole('button', { name: 'Copy' })).toHaveCount(2)
  })

  test('retries a late answer that failed, without waiting again', async ({ page, chat }) => {
    await chat.open('Reminder by a model')
    model.will({ status: 400, error: 'Out of order' }, 'It is time.')
    await chat.send('Remind me')
    await page.getByRole('button', { name: 'Retry' }).click()
    await expect(chat.answer).toHaveText('It is time.')
    await expect(page.getByRole('button', { name: 'Retry' })).toHaveCount(0)
    await expect(chat.answers.filter({ hasText: 'I will.' })).toHaveCount(1)
    await expect(chat.questions).toHaveCount(1)
  })

  test('shows an error in place, and retries', async ({ page, chat }) => {
    await chat.open()
    model.will({ status: 401, error: 'Incorrect API key' })
    await chat.ask('Hello')
    await page.reload()
    await expect(chat.answer.getByRole('alert')).toContainText(/key/i)
    await expectAccessible(page)
    await page.getByRole('button', { name: 'Retry' }).click()
    await expect(chat.answers).toHaveText([/You said: Hello/])
  })

  test('keeps an unsent message, and never splices answers, when the server dies', async ({
    page,
    chat,
    allowErrors,
  }) => {
    allowErrors(/net::ERR_/)
    const other = await page.context().newPage()
    await other.goto('./')
    await other.getByRole('textbox', { name: 'Message' }).fill('Do not lose me')
    await chat.open()
    const stream = model.willStream()
    await chat.send('Tell me')
    stream.write('First attempt')
    await expect(chat.answer).toHaveText('First attempt')

    await app.kill()
    await expect(page.getByText('Reconnecting')).toBeVisible()
    await other.getByRole('button', { name: 'Send' }).click()
    await expect(other.getByRole('main').getByRole('alert')).toContainText('cannot be reached')
    await expect(other.getByRole('textbox', { name: 'Message' })).toHaveValue('Do not lose me')

    model.will('Second attempt')
    await app.start()
    await expect(chat.answers).toHaveText(['Second attempt'])
    await expect(page.getByText('Reconnecting')).toBeHidden()
    await expect(other.getByRole('main').getByRole('alert')).toHaveText(
      /^Your message was not sent/,
    )
  })
})

test.describe('branches', () => {
  test('keeps both branches when turn 2 of 4 is edited', async ({ page, chat }) => {
    await chat.open()
    for (const text of ['one', 'two', 'three', 'four']) await chat.ask(text)
    await chat.questions.nth(1).getByRole('button', { name: 'Edit' }).click()
    await page.getByRole('textbox', { name: 'Edit your question' }).fill('deux')
    await page.keyboard.press('Enter')
    await expect(chat.answers).toHaveText(['You said: one', 'You said: deux'])
    await expect(chat.questions.nth(1)).toContainText('2 / 2')

    await page.setViewportSize({ width: 1280, height: 600 })
    await page.getByRole('button', { name: 'Previous branch' }).press('Enter')
    await expect(chat.answers).toHaveText([/one/, /two/, /three/, /four/])
    await expect(page.getByRole('button', { name: 'Next branch' })).toBeFocused()
    await expect(page.getByRole('button', { name: 'Scroll to the end' })).toBeVisible()
    await expect(chat.questions.nth(1)).toBeInViewport()
    await page.reload()
    await expect(chat.answers).toHaveCount(4)
    await page.getByRole('button', { name: 'Next branch' }).click()
    await expect(chat.answers).toHaveText([/one/, /deux/])
  })

  test('regenerates an answer, keeps the old one, and copies it', async ({
    page,
    context,
    chat,
  }) => {
    await context.grantPermissions(['clipboard-read', 'clipboard-write'])
    await chat.open()
    model.will('**Heads**', 'Tails')
    await chat.ask('Toss a coin')
    await page.getByRole('button', { name: 'Regenerate' }).click()
    await expect(chat.answers).toHaveText(['Tails2 / 2'])
    await page.getByRole('button', { name: 'Previous branch' }).click()
    await expect(chat.answers).toHaveText(['Heads1 / 2'])
    await chat.answer.getByRole('button', { name: 'Copy' }).click()
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe('**Heads**')
  })
})

test.describe('sidebar', () => {
  test('opens, searches, renames, exports and deletes chats', async ({
    page,
    chat,
    allowErrors,
  }) => {
    allowErrors(/status of 404/)
    const links = chat.sidebar.getByRole('link')
    await chat.open()
    await chat.ask('About otters')
    const otters = page.url()
    await page.getByRole('button', { name: 'New chat' }).click()
    await chat.ask('About herons')
    await expect(links).toHaveText(['About herons', 'About otters'])
    await page.goBack()
    await expect(chat.answers).toHaveText(['You said: About otters'])
    await links.first().click()
    await expect(chat.answers).toHaveText(['You said: About herons'])

    await page.getByRole('searchbox', { name: 'Search chats' }).fill('otter about')
    await expect(links).toHaveText(['About otters'])
    await links.click()
    await chat.choose('Rename')
    await page.getByRole('textbox', { name: 'Title' }).fill('<b>otters</b>')
    await page.keyboard.press('Enter')
    await expect(links).toHaveText(['<b>otters</b>'])
    await expect(page).toHaveTitle(/^<b>otters/)

    const [download] = await Promise.all([page.waitForEvent('download'), chat.choose('Export')])
    expect(readFileSync(await download.path(), 'utf8')).toBe(
      '# <b>otters</b>\n\n## You\n\nAbout otters\n\n## Assistant\n\nYou said: About otters\n',
    )

    await chat.choose('Delete')
    await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click()
    await expect(chat.sidebar).toContainText('No chats match')
    await expect(page).toHaveURL('./')
    await expect(page.locator(':focus')).toHaveCount(1)
    await page.goto(otters)
    await expect(page.getByRole('heading', { name: 'Chat not found' })).toBeVisible()
    expect((await page.goto('chat/%E0'))?.status()).toBe(404)
    await expect(page.getByRole('link', { name: 'Go to the chat' })).toBeVisible()
  })
})
