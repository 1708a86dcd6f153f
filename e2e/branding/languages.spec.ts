import { expect, serveRepository, test } from '../support/index.ts'

serveRepository()
test.use({ locale: 'de-CH', viewport: { width: 390, height: 800 } })

test("speaks the browser's language, and loads no other", async ({ page, request }) => {
  const loaded: string[] = []
  page.on('request', (request) => loaded.push(new URL(request.url()).pathname))
  await page.goto('./')
  await page.getByRole('textbox', { name: 'Nachricht' }).fill('Ein Plakat')
  await page.getByRole('button', { name: 'Senden' }).click()
  await expect(page.getByRole('button', { name: 'Gute Antwort' })).toBeVisible()
  await expect(page.locator('footer')).toContainText('Antworten können falsch sein.')
  expect(loaded.filter((path) => path.startsWith('/text/'))).toEqual(['/text/de-CH'])

  const arabic = await request.get('./', {
    headers: { 'Accept-Language': 'pt, ar;q=0.9, en;q=0.8' },
  })
  expect(await arabic.text()).toContain('<html lang="ar" dir="rtl"')
})
