// Test files share a process, so that each need not load zod, openai and the like again. This
// gives every file its own copy of our modules, and undoes what the file did to the process.
import { AsyncLocalStorage } from 'node:async_hooks'
import { afterAll, vi } from 'vitest'

vi.resetModules()

const folder = process.cwd()
const environment = { ...process.env }

// The first hook to be added is the last to run.
afterAll(() => {
  vi.useRealTimers()
  vi.unstubAllGlobals()
  vi.unstubAllEnvs()
  process.chdir(folder)
  for (const name of Object.keys(process.env)) delete process.env[name]
  Object.assign(process.env, environment)
  emptyGlobalSlots()
})

function emptyGlobalSlots(): void {
  for (const slot of Object.getOwnPropertySymbols(globalThis)) {
    if (!slot.description?.startsWith('flowhost.')) continue
    const value: unknown = Reflect.get(globalThis, slot)
    // Until it is disabled, it makes every promise slower.
    if (value instanceof AsyncLocalStorage) value.disable()
    Reflect.deleteProperty(globalThis, slot)
  }
}
