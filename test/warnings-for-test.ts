import { onTestFinished, vi } from 'vitest'
import { logger } from '../lib/core/log.ts'

/** Collects the text of each warning that is logged until the test ends. */
export function warningsForTest(): string[] {
  const warnings: string[] = []
  const spy = vi.spyOn(logger(), 'warn').mockImplementation((...args: unknown[]) => {
    warnings.push(String(args.at(-1)))
  })
  onTestFinished(() => spy.mockRestore())
  return warnings
}
