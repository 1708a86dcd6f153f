import { App, serveShared, test } from '../support/index.ts'
import { Model } from './model.ts'

export const model = new Model()
export const app = new App({ entry: 'e2e/page/server.ts', model: model.script })

/** Aims this file's tests at `app`. Each test is a new visitor, who sees no other's chats. */
export function servePage(): void {
  serveShared(app)
  test.beforeEach(() => model.will())
}
