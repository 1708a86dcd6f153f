import { test as base, expect } from '@playwright/test'
import { App, type AppOptions } from './app.ts'
import { ChatPage } from './chat-page.ts'

interface Fixtures {
  chat: ChatPage
  /** Lets this test's page log errors that match, such as `/status of 404/`. */
  allowErrors(...patterns: RegExp[]): void
}

const shared = new Map<App, Promise<void>>()

/** Every test fails on a console error, a policy violation or a request to another origin. */
export const test = base.extend<Fixtures, { sharedServers: void }>({
  sharedServers: [
    async ({}, provide) => {
      await provide()
      await Promise.all([...shared.keys()].map((app) => app.close()))
    },
    { scope: 'worker', auto: true },
  ],
  chat: ({ page }, provide) => provide(new ChatPage(page)),
  allowErrors: [
    async ({ context, baseURL }, provide) => {
      const problems: string[] = []
      const allowed: RegExp[] = []
      context.on('weberror', (event) => problems.push(`Uncaught: ${event.error().stack}`))
      context.on('console', (message) => {
        if (message.type() === 'error') problems.push(`${message.text()} ${message.location().url}`)
      })
      context.on('request', (request) => {
        const { protocol, origin, href } = new URL(request.url())
        const isForeign = protocol.startsWith('http') && origin !== new URL(baseURL ?? href).origin
        if (isForeign) problems.push(`Request to another origin: ${href}`)
      })
      await context.addInitScript(() => {
        // A violation that a library catches, such as a probe for `eval`, logs nothing by itself.
        addEventListener('securitypolicyviolation', ({ violatedDirective, blockedURI }) =>
          console.error(`Content Security Policy: ${violatedDirective} blocked ${blockedURI}`),
        )
      })
      await provide((...patterns) => void allowed.push(...patterns))
      const unexpected = problems.filter((text) => !allowed.some((pattern) => pattern.test(text)))
      expect(unexpected).toEqual([])
    },
    { auto: true },
  ],
})

/** Runs one server for the tests of this file or `describe` block, and aims the browser at it. */
export function serve(options: AppOptions): App {
  const app = new App(options)
  test.beforeAll(() => app.open())
  test.afterAll(() => app.close())
  aimAt(app)
  return app
}

/** Like `serve`, but the server stays up for the other files that this worker runs. */
export function serveShared(app: App): void {
  test.beforeAll(() => {
    if (!shared.has(app)) shared.set(app, app.open())
    return shared.get(app)
  })
  aimAt(app)
}

function aimAt(app: App): void {
  test.afterEach(async ({}, info) => {
    if (info.status !== info.expectedStatus) await info.attach('server', { body: app.output })
  })
  test.use({ baseURL: ({}, provide) => provide(app.url) })
}

const repository = new App({
  entry: 'index.ts',
  copy: ['data', 'components', 'layout', 'workflows'],
})

/** Serves the repository's own app with no model, unless `E2E_BASE_URL` names a running one. */
export function serveRepository(): void {
  const running = process.env.E2E_BASE_URL
  if (running) test.use({ baseURL: running.replace(/\/?$/, '/') })
  else serveShared(repository)
}
