import { spawnSync } from 'node:child_process'
import { createRequire } from 'node:module'

const { resolve } = createRequire(import.meta.url)

interface ToolOptions {
  env?: Record<string, string>
  /** Shows the output only if the script fails. */
  quiet?: boolean
}

/** Runs a script of an installed package, and ends this process if it fails. */
export function runTool(script: string, args: string[], { env, quiet }: ToolOptions = {}): void {
  const { status, output, error } = spawnSync(process.execPath, [resolve(script), ...args], {
    stdio: quiet ? 'pipe' : 'inherit',
    env: { ...process.env, ...env },
    maxBuffer: Infinity,
  })
  if (status === 0) return
  if (quiet) console.error(error ?? output.join(''))
  process.exit(status ?? 1)
}
