import { expect, expectAccessible, serve, test } from '../support/index.ts'

serve({ entry: 'e2e/waiting/server.ts' })

test('a request waits for a manager, a webhook and a timer, while its chat goes on', async ({
  page,
  chat,
  context,
  allowErrors,
}) => {
  allowErrors(/status of 400/)
  const waits = page.getByRole('list', { name: 'Waiting' })
  await chat.open()
  await chat.ask('3 days, for a private reason')
  await expect(waits).toContainText('Waiting for someone to approve request_leave')
  await expect(page.getByRole('button', { name: 'Approve', exact: true })).toBeHidden()
  await chat.ask('any news?')
  await expect(chat.answer).toContainText('still open')
  await expectAccessible(page)

  const inbox = await context.newPage()
  await inbox.setExtraHTTPHeaders({ 'x-user': 'Maria' })
  await inbox.setViewportSize({ width: 390, height: 800 })
  await inbox.goto('approvals')
  const request = inbox.getByRole('region', { name: 'Ann request_leave' })
  await request.getByLabel('days').fill('99')
  await expect(inbox.getByRole('main')).not.toContainText('private reason')
  await inbox.reload()
  await request.getByRole('button', { name: 'Approve with changes' }).click()
  await expect(request.getByRole('alert')).toContainText('days')
  await expectAccessible(inbox)
  await request.getByLabel('days').fill('2')
  await request.getByRole('button', { name: 'Approve with changes' }).press('Enter')
  await expect(inbox.getByText('You approved request_leave for Ann.')).toBeFocused()
  await inbox.close()

  await expect(chat.answer).toContainText('approved: 2 days')
  await expect(waits).toContainText('HR’s confirmation')
  await page.getByRole('button', { name: /Changed and approved by Maria/ }).click()
  await expect(chat.answers.first()).toContainText(/Asked for\{\s*"days": 3/)

  const [path] = /api\/events\/\S+/.exec(await chat.answer.locator('pre').innerText())!
  await page.request.post(path, { data: { reference: 'HR-7' } })
  await expect(chat.answer).toContainText('out-of-office')
  await expect(waits).toBeHidden()
  await page.reload()
  await expect(chat.answers).toContainText([
    /Maria/,
    /still open/,
    /2 days/,
    /HR-7/,
    /out-of-office/,
  ])
})

test('a wait can be cancelled, and a step run again with other input', async ({ page, chat }) => {
  await chat.open()
  await chat.ask('4 days')
  await page.getByRole('list', { name: 'Waiting' }).getByRole('button', { name: 'Cancel' }).click()
  await expect(chat.answer).toContainText('Not decided')
  await expect(chat.box).toBeFocused()

  await chat.answer.getByRole('button', { name: 'Inspect' }).click()
  await page.getByRole('list', { name: 'Timeline' }).getByRole('button', { name: /ask/ }).click()
  await page.getByRole('button', { name: 'Edit the input' }).click()
  const input = page.getByRole('textbox', { name: /input, as JSON/ })
  await input.fill((await input.inputValue()).replace('4 days', 'some days'))
  await page.getByRole('button', { name: 'Run again from here' }).click()
  await expect(chat.answer).toContainText('How many days')
  await expect(chat.answer).toContainText(/2 ?\/ ?2/)
})
