import type { Page } from '@playwright/test'
import { startIssuer } from '../../test/issuer.ts'
import { startScriptedModel } from '../../test/scripted-model.ts'
import { expect, serve, test } from '../support/index.ts'

export const people = {
  ann: { name: 'Ann Archer', email: 'ann@acme.example', groups: ['hr', 'it'] },
  bob: { name: 'Bob <b>Baker</b>', groups: [] },
}

/** A server under `/ask`, behind a real issuer. Ann is an admin, and she alone may read `hr/`. */
export function serveCompany() {
  const env: Record<string, string> = {}
  const closers: (() => unknown)[] = []
  test.beforeAll(async () => {
    const issuer = await startIssuer(people)
    const model = await startScriptedModel(() => 'Hello.')
    Object.assign(env, issuer.env, { AGENT_MODEL_URL: model.url })
    closers.push(issuer.close, model.close)
  })
  test.afterAll(() => Promise.all(closers.map((close) => close())))
  test.beforeEach(({ allowErrors }) =>
    allowErrors(/status of 401/, new RegExp(`${env.OIDC_ISSUER}/`)),
  )
  return serve({
    entry: 'e2e/company/server.ts',
    env,
    files: {
      'data/handbook.md': '# Handbook\n\nEveryone gets thirty days of holiday a year.',
      'data/hr/salaries.md': '# Salaries\n\nThe salary of a senior engineer is 91,000 euros.',
      'data/broken.pdf': '%PDF-1.7 and nothing more',
    },
  })
}

/** Fills in the issuer's form, to which the page has sent the browser. */
export async function signInAs(page: Page, user: keyof typeof people): Promise<void> {
  await page.getByRole('textbox', { name: 'User' }).fill(user)
  await page.getByRole('button', { name: 'Sign in' }).click()
  await page.waitForURL(/\/ask(\/|$)/)
}

export async function openAs(page: Page, user: keyof typeof people, path = '/ask'): Promise<void> {
  await page.context().clearCookies()
  await page.goto(path)
  await signInAs(page, user)
}

export async function expectFitsPhone(page: Page): Promise<void> {
  const before = page.viewportSize()!
  await page.setViewportSize({ width: 390, height: 800 })
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390)
  await page.setViewportSize(before)
}

/** Drags files or folders from the disk onto a point, as the operating system would. */
export async function dropOnto(page: Page, paths: string[], selector: string): Promise<void> {
  const { x, y } = (await page.locator(selector).boundingBox())!
  const devtools = await page.context().newCDPSession(page)
  const data = { items: [], files: paths, dragOperationsMask: 1 }
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await devtools.send('Input.dispatchDragEvent', { type, x: x + 20, y: y + 10, data })
  }
}
