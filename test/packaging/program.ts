import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { expect, onTestFinished } from 'vitest'
import { Client } from '../client.ts'
import { freePort } from '../free-port.ts'

type Environment = Record<string, string | undefined>

/** A command as a user types it, with none of the test runner's settings. */
export class Program {
  /** Both of its streams. */
  output = ''
  stdout = ''
  readonly exited: Promise<number | null>
  readonly #child: ChildProcess

  constructor(command: string, cwd: string, env: Environment = {}) {
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(NODE_ENV|NODE_PATH|LOG_LEVEL|VITEST.*|npm_config_local_prefix)$/.test(name),
    )
    this.#child = spawn(command, {
      cwd,
      env: {
        ...Object.fromEntries(inherited),
        NEXT_TELEMETRY_DISABLED: '1',
        ...env,
      } as NodeJS.ProcessEnv,
      shell: true,
      // Its own process group, so that a signal reaches what npm starts.
      detached: true,
    })
    this.#child.stdout?.on('data', (chunk) => (this.stdout += chunk))
    for (const stream of [this.#child.stdout, this.#child.stderr]) {
      stream?.on('data', (chunk) => (this.output += chunk))
    }
    this.exited = once(this.#child, 'close').then(([status]) => status)
  }

  async stop(signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
    try {
      process.kill(-this.#child.pid!, signal)
    } catch {
      // It has ended already.
    }
    await this.exited
  }

  async printed(text: string): Promise<void> {
    const seen = expect.poll(() => this.output, { timeout: 300_000 }).toContain(text)
    await Promise.race([seen, this.exited])
    expect(this.output).toContain(text)
  }
}

/** Runs a command to its end, and fails with its output unless it succeeds. */
export async function run(command: string, cwd: string, env?: Environment): Promise<Program> {
  const program = new Program(command, cwd, env)
  const status = await program.exited
  if (status !== 0) throw new Error(`"${command}" ended with ${status}:\n${program.output}`)
  return program
}

/** Starts a server that lasts until the test ends, and sends it no request. */
export async function startServer(
  command: string,
  cwd: string,
  { env, basePath = '' }: { env?: Environment; basePath?: string } = {},
): Promise<{ program: Program; client: Client }> {
  const port = await freePort()
  const program = new Program(command, cwd, { PORT: String(port), ...env })
  onTestFinished(async ({ task }) => {
    await program.stop()
    if (task.result?.state === 'fail') console.error(program.output)
  })
  await program.printed(`:${port}`)
  return { program, client: new Client(`http://127.0.0.1:${port}${basePath}`) }
}
