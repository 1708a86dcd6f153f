import { fork } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'esbuild'
import { afterAll, beforeAll, onTestFinished } from 'vitest'
import { packageRoot } from '../../lib/core/package-root.ts'
import type { Limits } from '../../lib/index.ts'
import { Client } from '../client.ts'

/** Returns what starts `fixtures/server.ts` as a process. It is bundled, to start quickly. */
export function serverProcesses() {
  let folder: string
  beforeAll(async () => {
    mkdirSync(join(packageRoot, '.cache'), { recursive: true })
    folder = mkdtempSync(join(packageRoot, '.cache', 'server-'))
    await build({
      entryPoints: [join(packageRoot, 'test/durability/fixtures/server.ts')],
      outdir: join(folder, 'lib/core'),
      bundle: true,
      splitting: true,
      format: 'esm',
      platform: 'node',
      packages: 'external',
    })
  })
  afterAll(() => rmSync(folder, { recursive: true }))

  return async (cwd: string, limits: Partial<Limits> = {}, env: Record<string, string> = {}) => {
    const child = fork(join(folder, 'lib/core/server.js'), {
      cwd,
      execArgv: [],
      env: { ...process.env, LIMITS: JSON.stringify(limits), ...env },
    })
    const exited = once(child, 'exit')
    const kill = (signal: NodeJS.Signals = 'SIGKILL') => (child.kill(signal), exited)
    onTestFinished(async () => void (await kill()))
    const [url] = await Promise.race([once(child, 'message'), exited])
    return Object.assign(new Client(url), { child, kill, exited })
  }
}
