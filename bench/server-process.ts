import { execFileSync, fork } from 'node:child_process'
import { once } from 'node:events'
import { createRequire } from 'node:module'
import { setTimeout } from 'node:timers/promises'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { build } from 'esbuild'
import { freePort } from '../test/free-port.ts'
import { ask } from './ask.ts'
import { scratchFolder } from './scratch.ts'
import type { Usage } from './servers/probe.ts'

export type Side = 'flowhost' | 'baseline' | 'floor' | 'uploads'

export interface Server {
  port: number
  /** From starting the process to the end of its first answer. */
  coldStartMs: number
  usage(options?: { collect: boolean }): Promise<Usage>
  stop(): Promise<void>
}

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url))
const next = createRequire(import.meta.url).resolve('next/dist/bin/next')

/** Compiles ahead, so that no side pays for a TypeScript loader. */
export async function buildServers(): Promise<void> {
  await build({
    entryPoints: ['flowhost', 'floor', 'uploads', 'probe'].map((name) =>
      here(`servers/${name}.ts`),
    ),
    outdir: here('.cache'),
    bundle: true,
    format: 'esm',
    platform: 'node',
    external: ['../../dist/*', 'zod'],
  })
  const env = { ...process.env, NEXT_TELEMETRY_DISABLED: '1' }
  execFileSync(process.execPath, [next, 'build', here('baseline')], { env })
}

export async function startServer(
  side: Side,
  cwd = scratchFolder(),
  env: Record<string, string> = {},
): Promise<Server> {
  const port = await freePort()
  const [program, ...args] =
    side === 'baseline'
      ? [next, 'start', here('baseline'), '--hostname', '127.0.0.1']
      : [here(`.cache/${side}.js`)]
  const started = performance.now()
  const child = fork(program, args, {
    cwd,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    execArgv: ['--expose-gc', '--import', pathToFileURL(here('.cache/probe.js')).href],
    env: { PATH: process.env.PATH, NODE_ENV: 'production', PORT: String(port), ...env },
  })
  const exited = once(child, 'exit')
  while (!(await ask(port, { deltas: 1, pace: 'burst' }).catch(() => false))) {
    if (child.exitCode !== null) throw new Error(`The ${side} server did not start.`)
    await setTimeout(10)
  }
  return {
    port,
    coldStartMs: performance.now() - started,
    async usage({ collect } = { collect: false }) {
      child.send(collect ? 'collect' : 'usage')
      return (await once(child, 'message'))[0]
    },
    async stop() {
      child.kill()
      await exited
    },
  }
}

/** The server's user and system time during `action`, in milliseconds. */
export async function cpuOf(server: Server, action: () => Promise<unknown>): Promise<number> {
  const before = await server.usage()
  await action()
  return (await server.usage()).cpuMs - before.cpuMs
}
