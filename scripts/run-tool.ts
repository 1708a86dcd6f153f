import { spawnSync } from 'node:child_process'
import { createRequire } from 'node:module'

const { resolve } = createRequire(import.meta.url)

/** Runs a script of an installed package, and ends this process if it fails. */
export function runTool(script: string, args: string[], env: Record<string, string> = {}): void {
  const { status } = spawnSync(process.execPath, [resolve(script), ...args], {
    stdio: 'inherit',
    env: { ...process.env, ...env },
  })
  if (status !== 0) process.exit(status ?? 1)
}
