import type { Page } from '@playwright/test'
import { type ChatPage, expect, serveRepository, test } from '../support/index.ts'
import { app, model, servePage } from './shared-server.ts'

test.describe('a card that is out of date', () => {
  serveRepository()
  const cards = ({ page }: ChatPage) => page.getByRole('group', { name: 'Save this digest?' })

  test('saves nothing, then shows as answered, and a typed yes answers the new one', async ({
    chat,
    allowErrors,
  }) => {
    allowErrors(/status of 409/)
    await chat.open('Digest')
    await chat.indexed()
    await chat.ask('Returns')
    const other = await chat.inSecondTab({ isDeaf: true })
    const stale = cards(other).getByRole('button', { name: 'Save' })
    await expect(stale).toBeEnabled()
    await cards(chat).getByRole('button', { name: 'Discard' }).click()
    await expect(chat.answer).toContainText('I did not save')
    await chat.idle()
    await chat.ask('Shipping')

    await stale.click()
    await expect(other.page.getByRole('main').getByRole('alert')).toContainText(
      'may have been answered',
    )
    await expect(cards(other).first()).toContainText('You chose to discard it')
    await expect(cards(other).last().getByRole('button', { name: 'Save' })).toBeEnabled()
    await expect(other.page.locator('a[download]')).toHaveCount(0)

    await other.send('Yes')
    await expect(other.answer).toContainText('I saved the digest')
  })
})

test.describe('with a model', () => {
  servePage()
  const order = (count: number) => ({ name: 'orderChairs', args: { count, colour: 'red' } })
  const approvals = (page: Page) => page.getByRole('group', { name: /^Run orderChairs/ })

  test('gives each of two questions its own form', async ({ page, chat }) => {
    await chat.open('Two questions')
    await chat.ask('Book')
    const [seats, meal] = ['Seats?', 'Meal?'].map((name) => page.getByRole('form', { name }))
    await meal!.getByRole('textbox').fill('fish')
    await meal!.getByRole('button').click()
    await expect(meal!).toHaveCount(0)
    await page.reload()
    await seats!.getByRole('textbox').fill('four')
    await seats!.getByRole('button').click()
    await expect(chat.answer).toContainText('Meal: fish. Seats: four.')
    await expect(page.getByRole('log').getByRole('form')).toHaveCount(0)
  })

  test('retries a failed answer from the result of the approved call', async ({ page, chat }) => {
    await chat.open()
    model.will(
      { toolCalls: [order(40)] },
      { status: 400, error: 'Out of order' },
      'Four are coming.',
    )
    await chat.ask('Chairs, please')
    await approvals(page).getByLabel('count').fill('4')
    await approvals(page).getByRole('button', { name: 'Approve' }).click()
    await page.getByRole('button', { name: 'Retry' }).click()
    await expect(chat.answer).toContainText('Four are coming.')
    await expect(approvals(page)).toHaveCount(0)
    expect(JSON.stringify(app.model?.requests.at(-1)?.messages)).toContain('Ordered 4 red chairs')
  })

  test('closes the second approval when the first is stopped', async ({ page, chat }) => {
    await chat.open()
    model.will({
      toolCalls: [{ name: 'orderChairs', args: { count: 1, colour: 'rare' } }, order(2)],
    })
    await chat.ask('Chairs, please')
    await approvals(page).first().getByRole('button', { name: 'Approve' }).click()
    await expect(page.getByRole('img', { name: 'Running' })).toBeVisible()
    await chat.stopButton.click()
    await expect(page.getByRole('button', { name: /^Denied/ })).toBeVisible()
    await expect(approvals(page)).toHaveCount(0)
  })
})
