import { expect, type Page } from '@playwright/test'
import axe, { type RunOptions } from 'axe-core'

/** Fails if axe finds a serious violation in what the page shows now, in light or in dark. */
export async function expectAccessible(page: Page): Promise<void> {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source)
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme })
    await expect(page.locator('html')).toHaveCSS('color-scheme', colorScheme)
    // Only colours differ between the themes.
    const rules = colorScheme === 'dark' ? { runOnly: 'color-contrast' } : {}
    const options: RunOptions = { ...rules, iframes: false, resultTypes: ['violations'] }
    const violations = await page.evaluate(async (options) => {
      const inPage: typeof axe = Reflect.get(window, 'axe')
      return (await inPage.run(options)).violations
    }, options)
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))
    expect(serious, `${colorScheme} theme`).toEqual([])
  }
}
