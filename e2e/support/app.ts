import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { bundleProgram } from '../../test/bundle-program.ts'
import '../../test/clean-environment.ts'
import { type Script, type ScriptedModel, startScriptedModel } from '../../test/scripted-model.ts'
import { freePort } from '../../test/free-port.ts'

export const repositoryRoot = fileURLToPath(new URL('../..', import.meta.url))

export interface AppOptions {
  /** A program that starts a `ChatServer`, relative to the repository. */
  entry: string
  /** Runs it through tsx, not bundled. That is slower, but it can then import TypeScript files. */
  fromSource?: boolean
  args?: string[]
  env?: Record<string, string>
  /** Folders of the repository to copy into the working directory, such as `data`. */
  copy?: string[]
  /** Files to write there. */
  files?: Record<string, string | Uint8Array>
  /** Gives the server a model that follows this script. */
  model?: Script
}

/** A real server on the production build, in a process and a working directory of its own. */
export class App {
  url = ''
  folder = ''
  model?: ScriptedModel
  /** All that the server has printed. */
  output = ''
  readonly #options: AppOptions
  #program: string[] = []
  #process?: ChildProcess

  constructor(options: AppOptions) {
    this.#options = options
  }

  async open(): Promise<void> {
    const { entry, fromSource, copy = [], files = {}, model } = this.#options
    const path = resolve(repositoryRoot, entry)
    this.#program = fromSource
      ? ['--import', import.meta.resolve('tsx'), path]
      : [await bundleProgram(path)]
    this.folder = realpathSync(mkdtempSync(join(tmpdir(), 'flowhost-e2e-')))
    for (const name of copy) {
      cpSync(join(repositoryRoot, name), join(this.folder, name), { recursive: true })
    }
    for (const [name, content] of Object.entries(files)) this.write(name, content)
    this.model = model && (await startScriptedModel(model))
    this.url = `http://127.0.0.1:${await freePort()}/`
    await this.start()
  }

  /** Writes a file in the working directory. */
  write(name: string, content: string | Uint8Array): void {
    mkdirSync(dirname(join(this.folder, name)), { recursive: true })
    writeFileSync(join(this.folder, name), content)
  }

  /** Starts the process, also after `kill`, on the same port and files. */
  start(): Promise<void> {
    const { args = [], env } = this.#options
    const child = spawn(process.execPath, [...this.#program, ...args], {
      cwd: this.folder,
      env: {
        ...process.env,
        TSX_TSCONFIG_PATH: join(repositoryRoot, 'tsconfig.json'),
        NEXT_TELEMETRY_DISABLED: '1',
        LOG_LEVEL: 'warn',
        PORT: new URL(this.url).port,
        ...(this.model && { OPENAI_BASE_URL: this.model.url, MODEL: 'scripted' }),
        ...env,
      },
    })
    this.#process = child
    const earlier = this.output.length
    return new Promise((resolve, reject) => {
      for (const stream of [child.stdout, child.stderr]) {
        stream.on('data', (chunk) => {
          this.output += chunk
          if (this.output.includes('is ready at', earlier)) resolve()
        })
      }
      child.on('close', () => reject(new Error(`The server exited:\n${this.output}`)))
    })
  }

  /** Ends the process without warning, as a crash would. */
  async kill(): Promise<void> {
    const child = this.#process
    if (child?.kill('SIGKILL')) await once(child, 'exit')
  }

  async close(): Promise<void> {
    await this.kill()
    await this.model?.close()
    if (this.folder) rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 })
  }
}
