import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { expect, expectAccessible, serve, test } from '../support/index.ts'

const file = 'src/app/workflow.ts'

const saying = (
  word: string,
): string => `import { createWorkflow, getContext, startAgentEvent, stopAgentEvent, workflowEvent } from 'flowhost'
import { name } from './name.ts'

const note = workflowEvent({ streamOnly: true })

export function workflowFactory() {
  const workflow = createWorkflow()
  workflow.handle([startAgentEvent], () => {
    getContext().sendEvent(note.with({ type: 'data-note', data: {} }))
    return stopAgentEvent.with({ result: '${word}, ' + name })
  })
  return workflow
}
`

const files = {
  'package.json': '{ "type": "module" }',
  [file]: saying('Hello'),
  'src/app/name.ts': `export const name = 'Ada'`,
  'components/note.tsx': 'export default () => <p>First note</p>',
}

// With a key, so that the editor and the components are also tried behind one.
const key = 'a-key-for-this-test'
const app = serve({
  entry: 'e2e/dev-mode/server.ts',
  fromSource: true,
  files,
  env: { FLOWHOST_API_KEY: key },
})
const onDisk = (): string => readFileSync(join(app.folder, file), 'utf8')

function editorOn(page: Page) {
  const dialog = page.getByRole('dialog', { name: 'Edit workflow' })
  const code = dialog.getByRole('textbox', { name: 'Workflow code' })
  const opener = page.getByRole('button', { name: 'Edit workflow' })
  return {
    dialog,
    code,
    opener,
    button: (name: string) => dialog.getByRole('button', { name }),
    async open() {
      await opener.click()
      await expect(code).toContainText('workflowFactory')
    },
    async replace(text: string) {
      await code.press('ControlOrMeta+a')
      await page.keyboard.insertText(text)
    },
  }
}

test.beforeEach(async ({ page, chat }) => {
  for (const [name, content] of Object.entries(files)) app.write(name, content)
  await page.request.post('api/session', { data: { key } })
  await chat.open()
})

test('an edit in the page answers the next message, by keyboard alone', async ({ page, chat }) => {
  const editor = editorOn(page)
  await editor.open()
  await editor.replace(saying('Howdy'))
  await page.keyboard.press('ControlOrMeta+s')
  await expect(editor.dialog.getByRole('status')).toHaveText('Saved. The next message uses it.')
  expect(onDisk()).toBe(saying('Howdy'))

  await page.keyboard.press('Escape')
  await page.keyboard.press('Tab')
  await expect(editor.button('Save')).toBeFocused()
  await page.keyboard.press('Escape')
  await expect(editor.opener).toBeFocused()

  await chat.ask('Hi')
  await expect(chat.answer).toContainText('Howdy, Ada')
})

test('broken code is refused with its position, and nothing is lost', async ({
  page,
  chat,
  allowErrors,
}) => {
  allowErrors(/status of 400/)
  const editor = editorOn(page)
  await editor.open()
  await editor.replace(saying("What's up"))
  await editor.button('Save').click()
  await editor.button('Line 10, column 48').click()
  await expect(editor.dialog.locator('.cm-activeLine')).toContainText("What's up")
  await expectAccessible(page)
  expect(onDisk()).toBe(saying('Hello'))

  await editor.button('Close').click()
  await chat.ask('Hi')
  await expect(chat.answer).toContainText('Hello, Ada')

  await editor.open()
  await expect(editor.code).toContainText("What's up")
  await editor.button('Revert').click()
  await editor.dialog
    .getByRole('group', { name: 'Discard your changes?' })
    .getByRole('button', { name: 'Revert' })
    .press('Enter')
  await expect(editor.code).toContainText('Hello')
})

test('a save asks before it overwrites an edit on disk', async ({ page, allowErrors }) => {
  allowErrors(/status of 409/)
  const editor = editorOn(page)
  await editor.open()
  await editor.replace(saying('Page'))
  app.write(file, saying('Disk'))
  await editor.button('Save').click()
  await expect(editor.dialog.getByRole('alert')).toContainText('changed on disk')
  expect(onDisk()).toBe(saying('Disk'))
  await editor.button('Overwrite it').click()
  await expect.poll(onDisk).toBe(saying('Page'))
})

test('edits on disk apply without a reload', async ({ page, chat, allowErrors }) => {
  allowErrors(/Thrown in the footer/, /Error in header/)
  app.write('src/app/name.ts', `export const name = 'Grace'`)
  await chat.ask('Hi')
  await expect(chat.answer).toContainText('Hello, Grace')
  await expect(chat.answer).toContainText('First note')

  app.write('components/note.tsx', 'export default () => <p className="pl-[31px]">Second note</p>')
  app.write('layout/footer.tsx', 'export default () => <p>A new footer</p>')
  await expect(page.getByText('Second note')).toHaveCSS('padding-left', '31px')
  await expect(page.getByText('A new footer')).toBeVisible()

  app.write('layout/footer.tsx', 'export default () => { throw new Error("Thrown in the footer") }')
  await expect(page.locator('footer').getByRole('alert')).toHaveText(/footer\.tsx.*Thrown/)
  app.write('layout/header.tsx', 'export default () => <p>oops')
  await expect(page.locator('header').getByRole('alert')).toHaveText(/header\.tsx:1:\d+/)
})
