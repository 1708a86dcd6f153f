import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { expect, type Page } from '@playwright/test'
import type axe from 'axe-core'
import { isFirefox } from './firefox.ts'

const axeFile = fileURLToPath(import.meta.resolve('axe-core/axe.min.js'))

/** `region` visits every node, and nothing that it finds is serious. */
const lightRules = { rules: { region: { enabled: false } } }
/** Only colours differ between the themes. */
const darkRules = { runOnly: 'color-contrast' }

async function showIn(page: Page, colorScheme: 'dark' | 'light'): Promise<void> {
  if (!isFirefox(page)) return page.emulateMedia({ colorScheme })
  // Firefox cannot be told what the system prefers.
  await page
    .locator('html')
    .evaluate((root, isDark) => root.classList.toggle('dark', isDark), colorScheme === 'dark')
}

/** Fails if axe finds a serious violation in what the page shows now, in light or in dark. */
export async function expectAccessible(page: Page): Promise<void> {
  if (!(await page.evaluate(() => 'axe' in window)))
    await page.evaluate(readFileSync(axeFile, 'utf8'))
  for (const colorScheme of ['dark', 'light'] as const) {
    await showIn(page, colorScheme)
    await expect(page.locator('html')).toHaveCSS('color-scheme', colorScheme)
    const rules = colorScheme === 'dark' ? darkRules : lightRules
    const options: axe.RunOptions = { ...rules, iframes: false, resultTypes: ['violations'] }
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
