import { availableParallelism } from 'node:os'
import type { Worker } from 'node:worker_threads'
import { codeOf, FlowhostError, messageOf } from '../core/error.ts'
import { formatBytes } from '../core/format-bytes.ts'
import { startWorker } from '../core/worker-thread.ts'
import { type FileLimits, megabyte } from './file-limits.ts'
import { skip } from './skipped.ts'
import { outOfMemoryExitCode, type Reply, type Request } from './worker-protocol.ts'

export interface JobOptions {
  limits: Pick<FileLimits, 'parseTimeMs' | 'parseMemoryBytes'>
  signal?: AbortSignal
}

interface IdleWorker {
  worker: Worker
  memoryBytes: number
  timer: NodeJS.Timeout
}

/** The longest delay that a timer can hold. */
export const longestDelayMs = 2 ** 31 - 1

/** Runs jobs in reused threads. A job that hangs or crashes takes only its own thread with it. */
export class WorkerPool<Job, Item> {
  /** At least two, so that an upload does not wait behind one slow file. */
  readonly size = Math.min(4, Math.max(2, availableParallelism() - 1))
  readonly #module: string
  readonly #idleMs: number
  readonly #idle = new Set<IdleWorker>()
  readonly #waiting = new Set<() => void>()
  #running = 0

  /** `module` is a path inside `lib/` whose code calls `serveJobs`. */
  constructor(module: string, idleMs = 5000) {
    this.#module = module
    this.#idleMs = idleMs
  }

  get threadCount(): number {
    return this.#running + this.#idle.size
  }

  /** `revive` turns each item into a result as it arrives, so that work is spread out too. */
  async run<Result>(
    job: Job,
    options: JobOptions,
    revive: (item: Item) => Result,
  ): Promise<Result[]> {
    await this.#takeTurn(options.signal)
    let worker: Worker | undefined
    try {
      options.signal?.throwIfAborted()
      const memoryBytes = options.limits.parseMemoryBytes
      worker = this.#takeIdle(memoryBytes) ?? this.#start(memoryBytes)
      const results: Result[] = []
      const failure = await converse<Job, Item>(worker, job, options, (item) =>
        results.push(revive(item)),
      )
      this.#keepIdle(worker, memoryBytes)
      worker = undefined
      if (failure) throw failure
      return results
    } finally {
      void worker?.terminate()
      this.#passTurn()
    }
  }

  #takeTurn(signal?: AbortSignal): Promise<void> | undefined {
    signal?.throwIfAborted()
    if (this.#running < this.size) return void (this.#running += 1)
    return new Promise((resolve, reject) => {
      const start = (): void => {
        signal?.removeEventListener('abort', leave)
        resolve()
      }
      const leave = (): void => {
        this.#waiting.delete(start)
        reject(signal?.reason)
      }
      signal?.addEventListener('abort', leave, { once: true })
      this.#waiting.add(start)
    })
  }

  #passTurn(): void {
    const [next] = this.#waiting
    if (!next) return void (this.#running -= 1)
    this.#waiting.delete(next)
    next()
  }

  #start(memoryBytes: number): Worker {
    const worker = startWorker(this.#module, {
      workerData: { memoryBytes },
      resourceLimits: {
        maxOldGenerationSizeMb: Math.min(2 ** 20, Math.ceil(memoryBytes / megabyte)),
      },
    })
    // A parser can fail after its answer was sent. That must not reach the process or the next job.
    const forget = (): void =>
      this.#idle.forEach((idle) => idle.worker === worker && this.#end(idle))
    return worker.on('error', forget).on('exit', forget)
  }

  #takeIdle(memoryBytes: number): Worker | undefined {
    const idle = [...this.#idle].findLast((candidate) => candidate.memoryBytes === memoryBytes)
    if (!idle) return undefined
    this.#idle.delete(idle)
    clearTimeout(idle.timer)
    idle.worker.ref()
    return idle.worker
  }

  #keepIdle(worker: Worker, memoryBytes: number): void {
    const timer = setTimeout(() => this.#end(idle), this.#idleMs).unref()
    const idle = { worker, memoryBytes, timer }
    worker.unref()
    this.#idle.add(idle)
  }

  #end(idle: IdleWorker): void {
    this.#idle.delete(idle)
    clearTimeout(idle.timer)
    void idle.worker.terminate()
  }
}

/** Resolves, with the job's own error if it had one, when the thread can be used again. */
function converse<Job, Item>(
  worker: Worker,
  job: Job,
  { limits, signal }: JobOptions,
  onItem: (item: Item) => void,
): Promise<FlowhostError | undefined> {
  let stopListening: () => void
  return new Promise<FlowhostError | undefined>((resolve, reject) => {
    const send = (request: Request<Job>): void => worker.postMessage(request)
    const onMessage = (reply: Reply<Item>): void => {
      if ('error' in reply) return resolve(new FlowhostError(reply.error.code, reply.error.message))
      reply.items.forEach(onItem)
      if (reply.isLast) resolve(undefined)
      else setImmediate(send, 'more')
    }
    const onError = (error: unknown): void =>
      reject(
        codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY'
          ? outOfMemory(limits)
          : crashed(messageOf(error)),
      )
    const onExit = (code: number): void =>
      reject(code === outOfMemoryExitCode ? outOfMemory(limits) : crashed(`exit code ${code}`))
    const onAbort = (): void => reject(signal?.reason)
    const timer = setTimeout(
      () => reject(timedOut(limits)),
      Math.min(limits.parseTimeMs, longestDelayMs),
    )

    stopListening = () => {
      clearTimeout(timer)
      signal?.removeEventListener('abort', onAbort)
      worker.off('message', onMessage).off('error', onError).off('exit', onExit)
    }
    signal?.addEventListener('abort', onAbort)
    worker.on('message', onMessage).on('error', onError).on('exit', onExit)
    send({ job })
  }).finally(() => stopListening())
}

export function timedOut({ parseTimeMs }: JobOptions['limits']): FlowhostError {
  return skip(
    'timeout',
    `Reading the file took over ${parseTimeMs / 1000} s. Split it, or raise parseTimeMs.`,
  )
}

function outOfMemory({ parseMemoryBytes }: JobOptions['limits']): FlowhostError {
  const limit = formatBytes(parseMemoryBytes)
  return skip(
    'too-large',
    `Reading the file needs over ${limit} of memory. Split it, or raise parseMemoryBytes.`,
  )
}

function crashed(cause: string): FlowhostError {
  return skip('unreadable', `The parser stopped unexpectedly: ${cause}`)
}
