import { readFile } from 'node:fs/promises'
import { expect, expectAccessible, test } from '../support/index.ts'
import { artifact, button, code, markdown, serveDirected } from './director.ts'

const { play, start, cue } = serveDirected()
test.beforeEach(({ chat }) => chat.open())

test('an artifact streams in without taking the focus, and stays closed once closed', async ({
  chat,
}) => {
  const { canvas, box } = chat
  await start(
    chat,
    { cue: 'begin' },
    markdown('# Red', 'doc'),
    { cue: 'grow' },
    markdown('# Red\n\nand green', 'doc'),
    { cue: 'another' },
    code('paint.py', 'print("blue")'),
  )
  await expect(chat.stopButton).toBeVisible()
  await box.focus()
  cue('begin')
  await expect(canvas.getByRole('heading', { name: 'Red' })).toBeVisible()
  await expect(canvas).toContainText('Writing…')
  cue('grow')
  await expect(canvas).toContainText('and green')
  await expect(box).toBeFocused()
  await expect(button(chat.answer, /^Colours/)).toHaveCount(1)

  await button(canvas, 'Close').click()
  await expect(button(chat.answer, /^Colours/)).toBeFocused()
  cue('another')
  await chat.idle()
  await expect(button(chat.answer, /^paint.py/)).toBeVisible()
  await expect(canvas).toBeHidden()

  await play(chat, markdown('yellow'))
  await expect(canvas).toContainText('yellow')
  await button(canvas, 'All artifacts').click()
  await chat.page.getByRole('menuitem', { name: 'paint.py' }).click()
  await expect(canvas.getByRole('textbox')).toHaveText('print("blue")')
})

test('restoring a version adds one and deletes nothing', async ({ chat, page }) => {
  const { canvas } = chat
  await play(chat, markdown('red'), markdown('green'))
  await play(chat, markdown('blue'))
  await expect(canvas).toContainText('Version 3 of 3')
  await canvas.getByRole('tab', { name: 'Changes' }).click()
  await expect(canvas.getByRole('deletion')).toHaveText('green')
  await expect(canvas.getByRole('insertion')).toHaveText('blue')
  await canvas.getByRole('combobox').selectOption('version 1')
  await expect(canvas.getByRole('deletion')).toHaveText('red')
  await expectAccessible(page)

  await button(canvas, 'Previous version').click()
  await button(canvas, 'Restore').click()
  await expect(canvas).toContainText('Version 4 of 4')

  await page.reload()
  await button(chat.answer, /Version 4/).click()
  for (const colour of ['green', 'blue', 'green', 'red']) {
    await expect(canvas.getByRole('article')).toHaveText(colour)
    await button(canvas, 'Previous version').press('Enter')
  }
})

test('an edit is stored, reaches the next turn, and can be copied and downloaded', async ({
  chat,
  page,
  context,
}) => {
  const { canvas } = chat
  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  await play(chat, code('src/paint.py', 'colour = "red"'))
  await button(canvas, 'Edit').click()
  await expect(canvas.getByRole('textbox')).toBeFocused()
  await page.keyboard.type('# tea\n')
  await expectAccessible(page)
  await page.keyboard.press('ControlOrMeta+s')
  await expect(canvas).toContainText('Version 2 of 2')
  await expect(button(canvas, 'Save')).toBeHidden()

  await button(canvas, 'Copy').click()
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('# tea\ncolour = "red"')
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    button(canvas, 'Download').click(),
  ])
  expect(download.suggestedFilename()).toBe('paint.py')
  expect(await readFile(await download.path(), 'utf8')).toBe('# tea\ncolour = "red"')

  await chat.ask('What do you see')
  await expect(chat.answer).toContainText('# tea')
})

test('a draft survives a new version, closing, a reload and a failed save', async ({
  chat,
  page,
  allowErrors,
}) => {
  const { canvas } = chat
  const editor = canvas.getByRole('textbox')
  await play(chat, markdown('red'))
  await start(chat, { cue: 'rewrite' }, markdown('blue'))
  await button(canvas, 'Edit').click()
  await editor.fill('my own')
  cue('rewrite')
  await chat.idle()
  await expect(canvas).toContainText('Version 2 is newer')
  await expect(editor).toBeFocused()

  await button(canvas, 'Discard').click()
  await button(canvas, 'Keep editing').click()
  await button(canvas, 'Close').click()
  // As when the tab is closed.
  await page.evaluate(() => sessionStorage.clear())
  await page.reload()
  await button(chat.answer, /^Colours/).click()
  await expect(canvas.getByRole('article')).toHaveText('blue')
  await button(canvas, 'Back to your edit').click()
  await expect(editor).toHaveText('my own')

  allowErrors(/ERR_FAILED/)
  await page.route('**/artifacts', (route) => route.abort(), { times: 1 })
  await button(canvas, 'Save').click()
  await expect(canvas.getByRole('alert')).toContainText('Not saved')
  await button(canvas, 'Save').click()
  await expect(canvas).toContainText('Version 3 of 3')
  await expect(canvas.getByRole('article')).toHaveText('my own')
  await expect(canvas.getByRole('alert')).toContainText('Version 2 changed the same passage')
  await button(canvas, 'Previous version').click()
  await expect(canvas.getByRole('article')).toHaveText('blue')

  await button(canvas, 'Edit').click()
  await editor.fill('never mind')
  await button(canvas, 'Discard').click()
  await button(canvas.getByRole('group', { name: 'Discard your changes?' }), 'Discard').click()
  await page.reload()
  await button(chat.answer, /Version 2/).click()
  await expect(canvas.getByRole('article')).toHaveText('blue')
})

test('saving while the model writes keeps both versions', async ({ chat, page }) => {
  const { canvas } = chat
  await play(chat, markdown('red'))
  await button(canvas, 'Edit').click()
  await canvas.getByRole('textbox').fill('my own')
  await start(chat, markdown('bl', 'doc'), { cue: 'finish' }, markdown('blue', 'doc'))
  await expect(canvas).toContainText('Version 2 is newer')
  await button(canvas, 'Save').click()
  await expect(canvas).toContainText('of 3')
  cue('finish')
  await chat.idle()

  await page.reload()
  await button(page.getByRole('log'), /Your edit/).click()
  await expect(canvas.getByRole('article')).toHaveText('my own')
  await button(chat.answer, /^Colours Document · Version \d · Conflict$/).click()
  await expect(canvas.getByRole('article')).toHaveText('blue')
})

test('10,000 one-letter deltas arrive exactly while the user types in the canvas', async ({
  chat,
}) => {
  const letters = 'abcdefghi '.repeat(999) + 'abcdefghij'
  const editor = chat.canvas.getByRole('textbox')
  await play(chat, code('notes.txt', ''))
  await start(
    chat,
    { letters: letters.slice(0, 9990) },
    { cue: 'typed' },
    { letters: letters.slice(9990) },
  )
  await editor.pressSequentially('still responsive')
  await expect(editor).toHaveText('still responsive')
  cue('typed')
  await chat.idle()
  await expect(chat.answer.locator('.markdown')).toHaveText(letters)
})

test('an unknown type shows its data', async ({ chat }) => {
  await play(chat, artifact('bar_chart', { bars: ['<b>tea</b>'] }))
  await expect(chat.canvas.getByRole('heading')).toHaveText('Bar chart')
  await expect(chat.canvas.getByRole('textbox')).toContainText('"<b>tea</b>"')
  await expect(button(chat.canvas, 'Edit')).toBeHidden()
})

test('the panel is resized by pointer and keyboard, and remembers its width', async ({
  chat,
  page,
}) => {
  const width = async (): Promise<number> => (await chat.canvas.boundingBox())?.width ?? 0
  await play(chat, markdown('red'))
  const handle = chat.canvas.getByRole('separator')
  await handle.hover()
  await page.mouse.down()
  await page.mouse.move(800, 400)
  await page.mouse.up()
  await expect.poll(width).toBeCloseTo(480, -1)

  await handle.press('ArrowLeft')
  await expect.poll(width).toBeGreaterThan(510)
  const chosen = await width()
  await page.reload()
  await button(chat.answer, /^Colours/).click()
  await expect.poll(width).toBeCloseTo(chosen)
})

test('on a phone the panel waits to be asked, fills the screen, and closes on Back', async ({
  chat,
  page,
}) => {
  await page.setViewportSize({ width: 360, height: 640 })
  await play(chat, markdown('red'), markdown('green'))
  const card = button(chat.answer, /Version 2/)
  await expect(card).toBeVisible()
  await expect(chat.canvas).toBeHidden()

  await card.press('Enter')
  await expect(chat.canvas).toBeFocused()
  expect(await chat.canvas.boundingBox()).toEqual({ x: 0, y: 0, width: 360, height: 640 })
  await expect(page.locator('[inert] textarea')).toHaveCount(1)
  await expectAccessible(page)
  for (const control of await chat.canvas.locator('button').all()) {
    const { width = 0, height = 0 } = (await control.boundingBox()) ?? {}
    expect(Math.min(width, height)).toBeGreaterThanOrEqual(44)
  }
  await page.keyboard.press('Escape')
  await expect(card).toBeFocused()
  await expect.poll(() => page.evaluate(() => history.state.canvasLayers)).toBeUndefined()

  const address = page.url()
  await card.click()
  await expect(chat.canvas).toBeVisible()
  await page.goBack()
  await expect(chat.canvas).toBeHidden()
  await expect(card).toBeFocused()
  expect(page.url()).toBe(address)
})
