import { readFile } from 'node:fs/promises'
import type { Locator, Page } from '@playwright/test'
import { fileLimits } from '../../lib/documents/file-limits.ts'
import { parseFile } from '../../lib/documents/parse-file.ts'
import { ChatPage } from '../support/chat-page.ts'
import { expect, expectAccessible, test } from '../support/index.ts'
import { button, type Reply, serveDirected } from './director.ts'

const { reply, cue } = serveDirected()
test.beforeEach(({ chat }) => chat.open())

const plan = (action: string): Reply => ({
  text: JSON.stringify({ action, type: 'document', name: 'Letter', language: 'markdown' }),
})

function patch(...edits: [find: string, replace: string][]): Reply {
  const args = { id: 'document:Letter', edits: edits.map(([find, replace]) => ({ find, replace })) }
  return { toolCalls: [{ name: 'edit_artifact', args }] }
}

async function writeLetter(chat: ChatPage, text: string): Promise<Locator> {
  reply(plan('create'), { text })
  await chat.ask('Write a letter')
  return chat.canvas.getByRole('article')
}

async function type({ canvas }: ChatPage, text: string): Promise<void> {
  await button(canvas, 'Edit').click()
  await canvas.getByRole('textbox').fill(text)
}

async function exportAs(page: Page, format: RegExp): Promise<void> {
  await page.getByRole('button', { name: 'Export as' }).click()
  await page.getByRole('menuitem', { name: format }).click()
}

test('a selected passage is patched, and each change is accepted or rejected', async ({
  chat,
  page,
}) => {
  const { canvas } = chat
  const letter = await writeLetter(chat, 'Dear Ann,\n\nCome at **five**. Bring cake. Bring tea.')
  await letter.getByText('five').selectText()
  await button(canvas, 'Ask for a change').click()
  reply(patch(['five', 'six'], ['cake', 'jam'], ['tea', 'milk']))
  await page.keyboard.type('An hour later')
  await expectAccessible(page)
  await page.keyboard.press('Enter')
  await expect(chat.questions.last()).toContainText('> five')

  const changes = canvas.getByRole('listitem')
  await expect(changes.getByRole('insertion')).toHaveText(['six', 'jam', 'milk'])
  await expectAccessible(page)
  await button(changes.nth(1), 'Reject').click()
  await expect(letter).toContainText('Come at six. Bring cake. Bring milk.')
  await button(changes.first(), 'Accept').click()

  await page.reload()
  await button(page.getByRole('log'), /Your edit/).click()
  await expect(changes.getByRole('insertion')).toHaveText(['milk'])
  await button(changes, 'Reject').click()
  await expect(letter).toContainText('Come at six. Bring cake. Bring tea.')
  await expect(changes).toHaveCount(0)
  await expect(canvas).toBeFocused()
})

test('no change builds on a cut-off text, and none loses another', async ({
  chat,
  page,
  context,
}) => {
  const { canvas } = chat
  const letter = await writeLetter(chat, 'One. Two. Three.')
  reply(plan('rewrite'), { text: 'A text that is long enough to show, and never', until: 'never' })
  await chat.send('Rewrite it')
  await expect(letter).toContainText('long enough')
  await chat.stopButton.click()
  await expect(canvas).toContainText('This version is unfinished. Changes build on version 1.')

  reply(plan('revise'), { error: 'No luck.' })
  await chat.ask('Use digits')
  await button(canvas, 'Go to version 1').click()
  await type(chat, 'Uno. Two. Three.')
  await button(canvas, 'Save').click()
  await expect(canvas).toContainText('Version 3 of 3')
  reply(plan('revise'), { ...patch(['Two', '2']), until: 'patched' })
  await button(chat.answer, /Retry|Try again/).click()

  await expect(chat.stopButton).toBeVisible()
  await type(chat, 'Uno. Two. Tres.')
  await button(canvas, 'Save').click()
  await expect(canvas).toContainText('Version 4 of 4')
  cue('patched')
  await expect(letter).toHaveText('Uno. 2. Tres.')
  await expect(canvas).toContainText('Merged')

  const other = new ChatPage(await context.newPage())
  await other.page.goto(page.url())
  await button(other.answer, /^Letter/).click()
  await type(other, 'Uno. 2. Tres. Four.')
  await type(chat, 'Eins. 2. Tres.')
  await button(canvas, 'Save').click()
  await expect(canvas).toContainText('Version 6 of 6')
  await button(other.canvas, 'Save').click()
  await expect(other.canvas.getByRole('article')).toHaveText('Eins. 2. Tres. Four.')
  await expect(other.canvas).toContainText('Version 7 of 7')
})

test('a cited document leaves as Markdown, Word or print, with its sources', async ({
  chat,
  page,
  context,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  const body =
    '# Herd\n\nThey **hum** [citation:a] at $x^2$.\n\n3. Feed\n4. Shear\n\n| a | b |\n|-|-|\n| <i> | 2 |'
  await writeLetter(chat, 'Empty')
  const sources = [{ id: 'a', fileName: 'notes.pdf', metadata: { page_number: 3 } }]
  const data = { title: 'Letter', type: 'markdown', content: body, sources }
  await page.request.post(`${page.url().replace('/chat/', '/api/chats/')}/artifacts`, {
    data: { artifact: { type: 'document', created_at: 1, data } },
  })
  await page.reload()
  await button(chat.answer, /Your edit/).click()
  async function downloaded(format: RegExp): Promise<{ name: string; path: string }> {
    const [file] = await Promise.all([page.waitForEvent('download'), exportAs(page, format)])
    return { name: file.suggestedFilename(), path: await file.path() }
  }

  const numbered = `${body.replace('citation:a', '1')}\n\nSources:\n\n1. notes.pdf, Page 3`
  await button(chat.canvas, 'Copy').click()
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(numbered)
  const markdown = await downloaded(/Markdown/)
  expect([markdown.name, await readFile(markdown.path, 'utf8')]).toEqual(['Letter.md', numbered])
  const { name, path } = await downloaded(/Word/)
  const [section] = await parseFile(path, { name, limits: fileLimits() })
  expect([name, section?.metadata?.heading_path]).toEqual(['Letter.docx', 'Herd'])
  expect(section?.text).toMatch(
    /^Herd\s+They hum \[1\] at \$x\^2\$\.\s+3\. Feed\s+4\. Shear\s+a \| b\n<i> \| 2\s+Sources:\s+1\. notes.pdf, Page 3$/,
  )

  await exportAs(page, /PDF/)
  const paper = page.frameLocator('#canvas-print').locator('body')
  await expect(paper).toContainText('They hum [1] at')
  await expect(paper.locator('math msup')).toHaveCount(1)
  await expect(paper.locator('li').last()).toHaveText('notes.pdf, Page 3')
})
