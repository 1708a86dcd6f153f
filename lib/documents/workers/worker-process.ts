import type { ChildProcess } from 'node:child_process'
import { Socket } from 'node:net'
import { type FlowhostError, messageOf } from '../../core/error.ts'
import { formatBytes } from '../../core/format-bytes.ts'
import { startProcess } from '../../core/worker-thread.ts'
import { adminAdvice } from '../admin-advice.ts'
import { megabyte } from '../file-limits.ts'
import { skip } from '../skipped.ts'
import { outOfMemoryWords, type Reply, type Request } from './worker-protocol.ts'

/** Enough for V8's last words and the stack trace after them. */
const keptErrorOutput = 16_000

/** Left alone, V8 lets a parser's garbage grow to several times what it needs. */
const collectSooner = ['--max-semi-space-size=8', '--heap-growing-percent=60']

/** A process that runs a module which calls `serveJobs`. */
export class WorkerProcess<Job, Item> {
  readonly memoryBytes: number
  readonly #child: ChildProcess
  readonly #endListeners = new Set<(failure: FlowhostError) => void>()
  #errorOutput = ''

  constructor(module: string, memoryBytes: number) {
    const heapMegabytes = Math.min(2 ** 20, Math.ceil(memoryBytes / megabyte))
    this.memoryBytes = memoryBytes
    this.#child = startProcess(module, [process.pid, memoryBytes].map(String), {
      execArgv: [`--max-old-space-size=${heapMegabytes}`, ...collectSooner],
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    })
    this.#child.stderr?.on('data', (text: Buffer) => {
      this.#errorOutput = (this.#errorOutput + text.toString()).slice(-keptErrorOutput)
    })
    this.#child.on('error', (error) => this.#end(messageOf(error)))
    this.#child.on('exit', (code, signal) => {
      // 'close' waits for the last output, but also for any process that inherited the pipe.
      const end = (): void => this.#end(signal ?? `exit code ${code}`)
      this.#child.on('close', end)
      setTimeout(end, 500).unref()
    })
  }

  /** Hears why the process is gone, unless the returned function is called first. */
  onEnd(listener: (failure: FlowhostError) => void): () => void {
    this.#endListeners.add(listener)
    return () => void this.#endListeners.delete(listener)
  }

  send(request: Request<Job>): void {
    // A message is lost only with the process, which `onEnd` reports with the better reason.
    this.#child.send?.(request, () => {})
  }

  /** Hears replies until the returned function is called. Only meanwhile does it keep Node running. */
  listen(onReply: (reply: Reply<Item>) => void): () => void {
    const { channel, stderr } = this.#child
    const handles = [this.#child, channel, stderr instanceof Socket ? stderr : undefined]
    for (const handle of handles) handle?.ref()
    this.#child.on('message', onReply)
    return () => {
      this.#child.off('message', onReply)
      for (const handle of handles) handle?.unref()
    }
  }

  kill(): void {
    this.#child.kill('SIGKILL')
  }

  #end(cause: string): void {
    for (const listener of this.#endListeners) listener(this.#failure(cause))
    this.#endListeners.clear()
  }

  #failure(cause: string): FlowhostError {
    if (this.#errorOutput.includes(outOfMemoryWords)) {
      const limit = formatBytes(this.memoryBytes)
      return skip(
        'too-large',
        `Reading the file needs over ${limit} of memory. Split it. ${adminAdvice('raise parseMemoryBytes.')}`,
      )
    }
    const thrown = /^\w*Error\b.{0,300}/m.exec(this.#errorOutput)?.[0]
    return skip('unreadable', `The parser stopped unexpectedly: ${thrown ?? cause}`)
  }
}
