import { AxeBuilder } from '@axe-core/playwright'
import { expect, type Page } from '@playwright/test'

/** Fails if axe finds a serious violation in what the page shows now, in light or in dark. */
export async function expectAccessible(page: Page): Promise<void> {
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme })
    await expect(page.locator('html')).toHaveCSS('color-scheme', colorScheme)
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ iframes: false })
    // Only colours differ between the themes.
    if (colorScheme === 'dark') axe.withRules('color-contrast')
    const serious = (await axe.analyze()).violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))
    expect(serious, `${colorScheme} theme`).toEqual([])
  }
}
