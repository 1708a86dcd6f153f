import { onTestFinished, vi } from 'vitest'

const realNow = Date.now

/** Moves this process's date on until the test ends. Its timers are left alone. */
export function later(ms: number) {
  const offset = Date.now() - realNow() + ms
  const spy = vi.spyOn(Date, 'now').mockImplementation(() => realNow() + offset)
  onTestFinished(() => spy.mockRestore())
}
