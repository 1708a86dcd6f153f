import { expect, expectAccessible, serveRepository, test } from '../support/index.ts'

serveRepository()

test('says that no model is set, and how to set one @core', async ({ page, chat }) => {
  await chat.open()
  await expect(page.getByRole('note')).toContainText(/No model is set.*OPENAI_API_KEY/)
  await expectAccessible(page)
})

test('has no page at an address that cannot be decoded @core', async ({ request }) => {
  for (const path of ['chat/%E0', 'share/%E0', 'chat/a%', 'text/%E0']) {
    expect((await request.get(path)).status(), path).toBe(404)
  }
  const refusal = await request.get('api/chats/%E0')
  expect(await refusal.json()).toMatchObject({ error: { code: 'invalid_path' } })
})

test('cites its answer, opens the source, and keeps the chat over a reload @core', async ({
  page,
  chat,
}) => {
  await chat.open()
  await chat.ask('How long do I have to return an item?')
  await expect(chat.answer).toContainText(/\d+ days/)
  await expect(page).toHaveURL(/\/chat\/\w+$/)

  await page.reload()
  await expect(chat.answers).toHaveCount(1)
  await chat.answer
    .getByRole('button', { name: /^Source \d: returns-policy.md/ })
    .first()
    .click()
  await expect(chat.canvas).toContainText('returns-policy.md')
  await expect(chat.canvas).toContainText(/\d+ days/)
})

test('asks before saving a digest, and then offers the file @core', async ({ page, chat }) => {
  await chat.open('Digest')
  await chat.ask('Returns and refunds')
  await page.reload()
  await page
    .getByRole('group', { name: 'Save this digest?' })
    .getByRole('button', { name: 'Save' })
    .click()
  const href = await chat.answer.locator('a[download]').getAttribute('href')
  expect(await (await page.request.get(href ?? '')).text()).toMatch(/refund/i)
})
