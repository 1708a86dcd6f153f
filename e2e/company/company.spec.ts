import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { expect, expectAccessible, test } from '../support/index.ts'
import { dropOnto, expectFitsPhone, openAs, people, serveCompany, signInAs } from './company.ts'

const app = serveCompany()

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true })
const link = (page: Page, name: string) => page.getByRole('link', { name, exact: true })
const row = (page: Page, name: string) =>
  page.getByRole('listitem').filter({ has: link(page, name) })
const stored = (path: string) => readFileSync(join(app.folder, 'data', path), 'utf8')

async function pick(page: Page, open: () => Promise<void>, files: Record<string, string>) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), open()])
  await chooser.setFiles(
    Object.entries(files).map(([name, text]) => ({
      name,
      mimeType: '',
      buffer: Buffer.from(text),
    })),
  )
}

async function downloaded(page: Page, section: string, name: string) {
  const start = page.getByRole('region', { name: section }).getByRole('link', { name })
  const [download] = await Promise.all([page.waitForEvent('download'), start.click()])
  return readFileSync(await download.path(), 'utf8')
}

test('signs in, keeps a restricted folder from an outsider, and signs out', async ({
  page,
  chat,
}) => {
  await page.goto('/ask/library?from=mail')
  await button(page, 'Deny').click()
  await expect(page.getByRole('heading')).toHaveText('This account has no access')
  await button(page, 'Use another account').click()
  await signInAs(page, 'bob')
  await expect(page).toHaveURL(/\/ask\/library\?from=mail$/)
  await expect(page.getByRole('group', { name: 'Account' })).toHaveText(people.bob.name)

  await expect(row(page, 'handbook.md')).toContainText('Indexed')
  await expect(row(page, 'broken.pdf')).toContainText(/Skipped.*PDF/)
  await expect(page.getByRole('main')).not.toContainText(/salaries|Add files|Try a search/)
  await expect(link(page, 'Admin')).toBeHidden()
  await page.goto('/ask/admin')
  await expect(page.getByRole('main')).toContainText('This page is for admins.')

  await link(page, 'Chat').click()
  await chat.ask('What is the salary of a senior engineer?')
  await expect(chat.answer).not.toContainText('91,000')

  const address = page.url()
  await page.context().clearCookies({ name: 'flowhost_user' })
  await chat.send('And my holiday?')
  await page
    .getByRole('dialog', { name: 'Your session has ended' })
    .getByText('Sign in', { exact: true })
    .click()
  await expect(chat.box).toHaveValue('And my holiday?')
  await expect(page).toHaveURL(address)

  await button(page, 'Sign out').click()
  await page.waitForURL(/\/session\/end/)
  await button(page, 'Sign out').click()
  await signInAs(page, 'ann')
  await chat.ask('What is the salary of a senior engineer?')
  await expect(chat.answer).toContainText('91,000')
  expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain('my holiday')
})

test('lets an admin add, replace and remove documents', async ({ page, allowErrors }) => {
  allowErrors(/status of 4(00|13)/)
  app.write('outside/Q3 #1 100%/plans/büro.md', 'The new office has a roof garden.')
  app.write('outside/Q3 #1 100%/.DS_Store', 'hidden')
  await openAs(page, 'ann', '/ask/library')
  await expect(row(page, 'salaries.md')).toContainText('Indexed')

  await dropOnto(page, [join(app.folder, 'outside/Q3 #1 100%')], '[data-folder="hr/"]')
  await expect(row(page, 'büro.md')).toContainText('Indexed')
  expect(stored('hr/Q3 #1 100%/plans/büro.md')).toContain('roof garden')
  const uploads = page.getByRole('region', { name: 'Uploads' })
  await expect(uploads).toContainText('1 file uploaded')

  await page.getByRole('textbox', { name: 'Question' }).fill('roof garden')
  await page.keyboard.press('Enter')
  const trial = page.getByRole('region', { name: 'Try a search' })
  await expect(trial.getByRole('listitem').first()).toContainText(/büro\.md.*roof garden/)

  const files = {
    'handbook.md': 'Lost',
    'new.md': 'New',
    'empty.md': '',
    'big.md': 'a '.repeat(60_000),
  }
  await pick(page, () => button(page, 'Add files').click(), files)
  await expect(page.getByRole('dialog', { name: 'Replace 1 file?' })).toContainText('handbook.md')
  await button(page, 'Add only the new ones').click()
  await expect(uploads).toContainText(/1 of 3 files uploaded.*empty\.md.*is empty.*big\.md/)
  expect(stored('handbook.md')).toContain('thirty days')
  await expectAccessible(page)
  await expectFitsPhone(page)
  await button(page, 'Dismiss').click()

  await button(page, 'Options for new.md').click()
  await pick(page, () => page.getByRole('menuitem', { name: 'Replace' }).click(), {
    'v2.md': 'Newer',
  })
  await expect.poll(() => stored('new.md')).toBe('Newer')

  await button(page, 'Options for hr/Q3 #1 100%/plans/').press('Enter')
  await page.getByRole('menuitem', { name: 'Remove hr/Q3 #1 100%/', exact: true }).press('Enter')
  await button(page, 'Remove').press('Enter')
  await expect(row(page, 'büro.md')).toBeHidden()
  await expect(page.getByRole('region', { name: 'Documents' })).toBeFocused()
  expect(existsSync(join(app.folder, 'data/hr/Q3 #1 100%'))).toBe(false)
})

test('sends a file again after an outage, and replaces none unasked', async ({
  page,
  allowErrors,
}) => {
  allowErrors(/net::ERR_|status of 412/)
  await openAs(page, 'ann', '/ask/library')
  const uploads = page.getByRole('region', { name: 'Uploads' })
  await page.route('**/api/documents/*', (route) => route.abort())
  await pick(page, () => button(page, 'Add files').click(), { 'a.md': 'Mine', 'b.md': 'Mine' })
  await expect(uploads.getByRole('listitem')).toHaveText([/cannot be reached/, /cannot be reached/])

  app.write('data/b.md', 'Theirs')
  await page.unrouteAll()
  await button(page, 'Try again').click()
  await expect(uploads).toContainText(/1 of 2 files uploaded.*b\.md.*has that name/)
  expect([stored('a.md'), stored('b.md')]).toEqual(['Mine', 'Theirs'])
  await button(page, 'Replace').click()
  await expect.poll(() => stored('b.md')).toBe('Mine')

  await pick(page, () => button(page, 'Add files').click(), {
    'handbook.md': `${stored('handbook.md')} More.`,
  })
  await page.getByRole('dialog').getByRole('button', { name: 'Replace' }).click()
  await expect.poll(() => stored('handbook.md')).toContain('More.')
})

test('pages and filters a large library', { tag: '@slow' }, async ({ page }) => {
  // More than a browser gives in one batch of a folder's entries.
  for (let index = 100; index < 220; index++)
    app.write(`outside/notes/${index}.md`, `Note ${index}`)
  await openAs(page, 'ann', '/ask/library')
  await page.getByRole('combobox', { name: 'Into the folder' }).fill('../out')
  await dropOnto(page, [join(app.folder, 'outside/notes')], 'h1')
  await expect(page.getByRole('main').getByRole('alert')).toContainText('cannot start with a dot')
  await page.getByRole('combobox', { name: 'Into the folder' }).fill(' /team ')
  await dropOnto(page, [join(app.folder, 'outside/notes')], 'h1')
  await expect(page.getByText('120 files uploaded', { exact: true })).toBeVisible({
    timeout: 60_000,
  })
  await button(page, 'Dismiss').click()

  await page.getByRole('searchbox').fill('TEAM/notes')
  await expect(row(page, 'handbook.md')).toBeHidden()
  await button(page, 'Next').click()
  await expect(row(page, '150.md')).toBeVisible()
  await button(page, 'Next').click()
  await expect(row(page, '219.md')).toContainText('Indexed')
  await expect(button(page, 'Next')).toBeFocused()
  await page.getByRole('searchbox').fill('')
  await page.getByRole('button', { name: /^Skipped/ }).click()
  await expect(page.getByRole('listitem')).toHaveText([/broken\.pdf/])
})

test('takes a rating to the admin page, with usage and runs', async ({ page, chat }) => {
  await openAs(page, 'bob')
  await page.request.post('/ask/api/runs', { data: { workflow: 'reminder', message: 'Later' } })
  await chat.pickWorkflow('Broken')
  await chat.ask('Break')
  await button(page, 'New chat').click()
  await chat.pickWorkflow('Agent')
  await chat.ask('=1+1 <i>please</i>')
  await button(page, 'Bad answer').click()
  const comment = page.getByRole('textbox', { name: 'Comment' })
  await expect(comment).toHaveAccessibleDescription(/^Admins will see your question/)
  await comment.fill('Too short')
  await comment.press('Enter')
  await expect(button(page, 'Bad answer')).toBeFocused()
  await page.reload()
  await expect(button(page, 'Bad answer')).toHaveAttribute('aria-pressed', 'true')

  await openAs(page, 'ann', '/ask/admin')
  await page.getByRole('button', { name: /^Tokens 15 10 in, 5 out/ }).click()
  await expect(page.getByRole('list', { name: 'By model' })).toContainText('scripted 15')
  const chart = page.getByRole('slider', { name: 'Tokens by day' })
  await chart.press('Home')
  await expect(chart).toHaveAttribute('aria-valuetext', /: 0$/)
  await page.getByRole('button', { name: /^Failures 1/ }).click()
  await expect(page.getByRole('list', { name: 'By workflow' })).toContainText(/^Broken 1/)
  await expect(page.getByRole('region', { name: 'Failed runs' })).toContainText('Broken')
  await expect(page.getByRole('region', { name: 'Rated answers' })).toContainText(
    /=1\+1 <i>please<\/i>.*Too short/,
  )
  await expectAccessible(page)
  await expectFitsPhone(page)

  await expect(page.getByRole('region', { name: 'Schedules' })).toContainText(/leap day.*Feb 29/)
  const background = page.getByRole('region', { name: 'Background runs' })
  await expect(background).toContainText(/Reminder.*Baker.*Waits for a timer, until/)
  await background.getByRole('button', { name: 'Cancel' }).click()
  await button(page, 'Cancel the run').click()
  await expect(background).toContainText('Cancelled')

  expect(await downloaded(page, 'Usage', 'Export CSV')).toContain(',10,5,')
  expect(JSON.parse(await downloaded(page, 'Rated answers', 'Export test cases'))).toMatchObject({
    badAnswer: 'Hello.',
    comment: 'Too short',
  })
})

test('shares a chat as it stood, with those who may read its sources', async ({
  page,
  chat,
  allowErrors,
}) => {
  allowErrors(/status of 404.*\/api\/shares\//)
  async function share() {
    await button(page, 'Share').click()
    await button(page, 'Create link').click()
    const url = await page.getByRole('textbox', { name: 'Link' }).inputValue()
    await page.keyboard.press('Escape')
    await expect(button(page, 'Share')).toBeFocused()
    return url
  }
  await openAs(page, 'ann')
  await chat.ask('What is the salary of a senior engineer?')
  const restricted = await share()
  await openAs(page, 'bob', restricted)
  await expect(page.getByRole('heading')).toHaveText('This link does not work')

  await link(page, 'Go to your chats').click()
  await chat.ask('How many days of holiday?')
  await chat.pickWorkflow('Memo')
  await chat.ask('Write a memo')
  const [own, open] = [page.url(), await share()]
  await chat.ask('Something private')

  await page.setViewportSize({ width: 1280, height: 400 })
  await openAs(page, 'ann', open)
  await expect(chat.questions).toHaveText(['How many days of holiday?', 'Write a memo'])
  await expect(button(page, 'Scroll to the end')).toBeVisible()
  await expect(chat.questions.first()).toBeInViewport()
  await page.setViewportSize({ width: 1280, height: 800 })
  await page
    .getByRole('button', { name: /^Source 1: handbook.md/ })
    .first()
    .click()
  await expect(chat.canvas.locator('mark:visible').first()).toContainText('thirty days')
  await expect(page.getByRole('button', { name: /^(Edit|Regenerate|Good answer)/ })).toHaveCount(0)
  await chat.answer.getByRole('button', { name: /Memo/ }).click()
  await expect(chat.canvas).toContainText('The office closes on Friday.')
  await expect(chat.canvas.getByText('Edit', { exact: true })).toBeHidden()
  await expect(chat.box).toBeHidden()

  await openAs(page, 'bob', own)
  await button(page, 'Share').click()
  await button(page, 'Revoke all links').click()
  await expect(page.getByRole('dialog')).toContainText('no longer work')
  await page.goto(open)
  await expect(page.getByRole('heading')).toHaveText('This link does not work')
})
