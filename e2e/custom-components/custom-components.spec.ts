import { type ChatPage, expect, expectAccessible, serve, test } from '../support/index.ts'
import { componentFiles } from './component-files.ts'

const app = serve({
  entry: 'e2e/custom-components/server.ts',
  copy: ['components', 'layout', 'data'],
  files: componentFiles,
})

async function show(chat: ChatPage, ...parts: [name: string, data?: unknown][]): Promise<void> {
  await chat.ask(JSON.stringify(parts.map(([name, data = {}]) => ({ type: `data-${name}`, data }))))
}

test.describe('a custom component', () => {
  test.beforeEach(({ chat }) => chat.open())

  test('loads on first use, renders once per message, and can use the chat', async ({
    page,
    chat,
  }) => {
    const loaded = () =>
      page.evaluate(() =>
        performance
          .getEntriesByType('resource')
          .flatMap(({ name }) => name.split('/api/components/')[1] ?? []),
      )
    expect(await loaded()).toEqual([])

    await show(chat, ['cities', { name: 'Oslo' }], ['cities', { name: 'Lima' }])
    await expect(page.getByRole('region', { name: 'Cities' }).locator('strong')).toHaveText([
      'Oslo, Lima',
    ])
    await page.getByRole('button', { name: 'Clicked 0' }).click()
    await page.getByRole('button', { name: 'Ask', exact: true }).click()
    await expect(chat.answer).toContainText('Heard Oslo (sunny)')
    await chat.idle()
    await expect(page.getByRole('button', { name: 'Clicked 1' })).toBeVisible()

    await show(chat, ['cities', { name: 'Pune' }])
    await expect(chat.answer.locator('strong')).toHaveText('Pune')
    expect(await loaded()).toEqual(['cities'])
  })

  test('gets any Tailwind class, and styles nothing outside itself', async ({ page, chat }) => {
    await show(chat, ['styled'])
    const painted = page.getByText('Painted')
    await expect(painted).toHaveCSS('width', '137px')
    await expect(painted).toHaveCSS('background-color', 'rgb(18, 52, 86)')
    await page.emulateMedia({ colorScheme: 'dark' })
    await expect(painted).toHaveCSS('background-color', 'rgb(101, 67, 33)')

    await page.evaluate(() =>
      document.body.insertAdjacentHTML('beforeend', '<p class="w-[137px]">Outside</p>'),
    )
    await expect(page.getByText('Outside')).not.toHaveCSS('width', '137px')

    await expect(page.getByText('Wide only')).toBeVisible()
    await page.setViewportSize({ width: 360, height: 640 })
    await expect(page.getByText('Wide only')).toBeHidden()
  })

  test('keeps its classes inside tooltips, dialogs and selects', async ({ page, chat }) => {
    await show(chat, ['floating'])
    const order = page.getByRole('button', { name: 'Order' })
    await order.focus()
    await expect(page.locator('[data-slot=tooltip-content]')).toHaveCSS('padding-left', '19px')
    await order.press('Enter')
    await expect(page.getByRole('dialog', { name: 'New order' })).toHaveCSS('width', '333px')

    const size = page.getByRole('combobox', { name: 'Size' })
    await size.click()
    await expect(page.getByRole('option', { name: 'Large' })).toHaveCSS('padding-left', '23px')
    // They share a z-index, so the later one is on top.
    await expect(page.locator('[role=dialog], [role=listbox]').last()).toHaveRole('listbox')
    await page.getByRole('option', { name: 'Large' }).click()
    await expect(size).toHaveText('Large')
    await page.keyboard.press('Escape')
    await expect(order).toBeFocused()
  })

  test('shows its own error and breaks nothing else', async ({ chat, allowErrors }) => {
    allowErrors(/Error in unparsable/, /Thrown (in render|on load)/)
    await show(chat, ['unparsable'], ['throwing'], ['unloadable'], ['styled'])
    await expect(chat.answer.getByRole('alert')).toHaveText([
      /unparsable\.tsx:1:\d+: Unexpected end of file/,
      /throwing\.tsx.*Thrown in render/,
      /unloadable\.tsx.*Thrown on load/,
    ])
    await expect(chat.answer.getByText('Painted')).toBeVisible()
    await chat.ask('more')
    await expect(chat.answer).toContainText('Heard more')
  })

  test('is named when it fails as it leaves, and gives way to a form when it asks', async ({
    page,
    chat,
    allowErrors,
  }) => {
    allowErrors(/Error in (untidy|eager)/, /Thrown in render/)
    await show(chat, ['untidy'], ['eager'])
    await expect(chat.answer).toContainText('UntidyEager')
    await page.getByRole('button', { name: 'New chat' }).click()
    await expect(chat.alerts).toHaveText([
      /eager\.tsx\sAn effect returned a promise/,
      /untidy\.tsx/,
    ])

    await chat.pickWorkflow('Question')
    await chat.ask('Ask me')
    await expect(chat.answer.getByRole('alert')).toContainText('throwing.tsx')
    await page.getByRole('form', { name: 'Go on?' }).getByRole('button', { name: 'No' }).click()
    await expect(chat.answer).toHaveText('{"approved":false}')
  })

  test('appears after all once a failed download succeeds', async ({ page, chat, allowErrors }) => {
    allowErrors(/ERR_FAILED/)
    await page.route('**/api/components/styled', (route) => route.abort())
    await show(chat, ['styled'])
    await expect(chat.answer.getByRole('alert')).toContainText('cannot be reached')
    await page.unrouteAll()
    await expect(page.getByText('Painted')).toBeVisible()
  })
})

test.describe("the ready workflows' components", () => {
  test('show research and extracted data', async ({ page, chat }) => {
    const questions = [
      {
        id: 'a',
        question: 'Which soil?',
        status: 'done',
        answer: 'Use **loam** [citation:n1].',
        sourceCount: 2,
      },
      { id: 'b', question: 'How deep?', status: 'running' },
    ]
    const result = { dueDate: '1 May', entities: [{ name: 'Ada', type: 'person' }], facts: [] }
    await chat.open()
    await show(
      chat,
      ['deep_research', { stage: 'research', questions }],
      ['extraction', { result, attempts: 1 }],
    )

    const research = page.getByRole('group', { name: 'Deep research' })
    await expect(research.getByRole('status')).toHaveText('Stopped · 1 of 2')
    await research.getByRole('button', { name: 'Which soil?' }).click()
    await expect(research.getByRole('region')).toHaveText('Use loam.')

    const extraction = page.getByRole('group', { name: 'Extracted data' })
    await expect(extraction.getByRole('term')).toHaveText(['Due date', 'Entities', 'Facts'])
    await expect(extraction.getByRole('cell')).toHaveText(['Ada', 'person'])
    await expectAccessible(page)
    await extraction.getByRole('tab', { name: 'JSON' }).click()
    await expect(extraction).toContainText('"dueDate": "1 May"')
  })

  test("ask the digest's question, and show it as answered for good", async ({ page, chat }) => {
    await chat.open('Digest')
    await chat.indexed()
    await chat.ask('shipping')
    const question = page.getByRole('group', { name: 'Save this digest?' })
    await question.getByRole('button', { name: 'Save' }).click()
    await expect(chat.answer).toContainText('I saved the digest')
    await chat.idle()

    await page.reload()
    await expect(question).toContainText('You chose to save it')
    await expect(question.getByRole('button')).toHaveCount(0)
  })
})

test('the layout is shown, and a broken header gives way to the default', async ({
  page,
  chat,
  allowErrors,
}) => {
  allowErrors(/Error in header/, /Thrown in render/)
  const title = page.getByRole('heading', { name: 'Garden shop' })
  const customTitle = page.locator('[data-flowhost-scope]').filter({ has: title })
  await chat.open()
  await expect(customTitle).toBeVisible()

  for (const broken of ['components/unparsable.tsx', 'components/throwing.tsx'] as const) {
    app.write('layout/header.tsx', componentFiles[broken])
    await chat.open()
    await expect(title).toBeVisible()
    await expect(customTitle).toHaveCount(0)
    await expect(page.getByText('Answers can be wrong.')).toBeVisible()
  }
})
