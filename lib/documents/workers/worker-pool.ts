import { AsyncResource } from 'node:async_hooks'
import { availableParallelism } from 'node:os'
import { FlowhostError } from '../../core/error.ts'
import { inScope } from '../../core/scope.ts'
import { adminAdvice } from '../admin-advice.ts'
import { type FileLimits, megabyte } from '../file-limits.ts'
import type { ReadProgress, ReadWarning } from '../reading.ts'
import { skip } from '../skipped.ts'
import { Places } from './worker-places.ts'
import { WorkerProcess } from './worker-process.ts'
import type { Reply } from './worker-protocol.ts'

export interface JobOptions {
  limits: Pick<FileLimits, 'parseTimeMs' | 'parseMemoryBytes'>
  /** The size of the job's file, which stands for the memory that it will take. */
  fileSize?: number
  signal?: AbortSignal
  /** Called when the job has ended, before its result or error is given. */
  onWarning?: (warning: ReadWarning) => void
  onProgress?: (progress: ReadProgress) => void
}

/** How a job ended, if its worker can be used again. */
interface Outcome<Result> {
  results: Result[]
  warnings: ReadWarning[]
  failure?: FlowhostError
}

/** The longest delay that a timer can hold. */
export const longestDelayMs = 2 ** 31 - 1

/** A file up to this size takes less memory than its worker does at rest. */
const mostBytesOfSmall = 8 * megabyte
/** How much of larger files is read at a time. One that is larger still is read alone. */
const mostBytesAtOnce = 64 * megabyte

/**
 * Runs jobs in reused processes. A job that hangs or crashes takes only its own process with it.
 *
 * Large files take turns, by their size. They wait without a place, so small ones pass them.
 *
 * A job that reports progress is a long one, such as OCR. Its time limit starts again with each
 * report, and it moves to a place for long jobs, so that no short job waits for it, large or small. If
 * those places are all taken, it is stopped, and starts over when one is free.
 */
export class WorkerPool<Job, Item> {
  /** At least two, so that an upload does not wait behind one slow file. */
  readonly size = Math.min(4, Math.max(2, availableParallelism() - 1))
  readonly #module: string
  readonly #idleMs: number
  readonly #short = new Places(this.size)
  /** More than the `size` that reading a folder can fill, which leaves room for uploads. */
  readonly #long = new Places(this.size + 2)
  readonly #largeBytes = new Places(mostBytesAtOnce)
  readonly #workers = new Set<WorkerProcess<Job, Item>>()
  readonly #idle = new Map<WorkerProcess<Job, Item>, NodeJS.Timeout>()

  /** `module` is a path inside `lib/` whose code calls `serveJobs`. */
  constructor(module: string, idleMs = 5000) {
    this.#module = module
    this.#idleMs = idleMs
  }

  get workerCount(): number {
    return this.#workers.size
  }

  /** `revive` turns each item into a result as it arrives, so that work is spread out too. */
  async run<Result>(
    job: Job,
    options: JobOptions,
    revive: (item: Item) => Result,
  ): Promise<Result[]> {
    const { fileSize = 0 } = options
    let weight = fileSize > mostBytesOfSmall ? Math.min(fileSize, mostBytesAtOnce) : 0
    await this.#largeBytes.take(weight, options.signal)
    const endTurn = (): void => {
      this.#largeBytes.give(weight)
      weight = 0
    }
    const outcome = await this.#inPlace(options, endTurn, (worker, mayGoOn) =>
      converse(worker, job, options, revive, mayGoOn),
    ).finally(endTurn)
    for (const warning of outcome.warnings) options.onWarning?.(warning)
    if (outcome.failure) throw outcome.failure
    return outcome.results
  }

  /** Runs `attempt` in a short place, and again in a long one if it could not move there. */
  async #inPlace<Result>(
    options: JobOptions,
    onLong: () => void,
    attempt: (
      worker: WorkerProcess<Job, Item>,
      mayGoOn: () => boolean,
    ) => Promise<Outcome<Result> | undefined>,
  ): Promise<Outcome<Result>> {
    for (let places = this.#short; ; places = this.#long) {
      const moveAside = (): boolean => {
        if (places === this.#long) return true
        onLong()
        if (!this.#long.tryTake()) return false
        places.give()
        places = this.#long
        return true
      }
      await places.take(1, options.signal)
      const outcome = await this.#withWorker(options, (worker) =>
        attempt(worker, moveAside),
      ).finally(() => places.give())
      if (outcome) return outcome
    }
  }

  /** The worker is kept only if `action` gives an outcome. */
  async #withWorker<Result>(
    { limits, signal }: JobOptions,
    action: (worker: WorkerProcess<Job, Item>) => Promise<Outcome<Result> | undefined>,
  ): Promise<Outcome<Result> | undefined> {
    signal?.throwIfAborted()
    const worker = this.#takeIdle(limits.parseMemoryBytes) ?? this.#start(limits.parseMemoryBytes)
    let outcome: Outcome<Result> | undefined
    try {
      return (outcome = await action(worker))
    } finally {
      if (outcome) this.#idle.set(worker, setTimeout(() => this.#end(worker), this.#idleMs).unref())
      else this.#end(worker)
    }
  }

  #start(memoryBytes: number): WorkerProcess<Job, Item> {
    // It outlives the run that needed it first, and must not keep that one's scope in memory.
    const worker = inScope({}, () => new WorkerProcess<Job, Item>(this.#module, memoryBytes))
    this.#workers.add(worker)
    worker.onEnd(() => this.#end(worker))
    return worker
  }

  #takeIdle(memoryBytes: number): WorkerProcess<Job, Item> | undefined {
    const worker = [...this.#idle.keys()].findLast((idle) => idle.memoryBytes === memoryBytes)
    if (worker) this.#wake(worker)
    return worker
  }

  #wake(worker: WorkerProcess<Job, Item>): void {
    clearTimeout(this.#idle.get(worker))
    this.#idle.delete(worker)
  }

  #end(worker: WorkerProcess<Job, Item>): void {
    this.#wake(worker)
    this.#workers.delete(worker)
    worker.kill()
  }
}

/** Resolves to nothing if the job turns out long, and `mayGoOn` refuses it. */
function converse<Job, Item, Result>(
  worker: WorkerProcess<Job, Item>,
  job: Job,
  { limits, signal, onProgress }: JobOptions,
  revive: (item: Item) => Result,
  mayGoOn: () => boolean,
): Promise<Outcome<Result> | undefined> {
  const outcome: Outcome<Result> = { results: [], warnings: [] }
  const cleanUps: (() => void)[] = []
  return new Promise<Outcome<Result> | undefined>((resolve, reject) => {
    const timer = setTimeout(
      () => reject(timedOut(limits)),
      Math.min(limits.parseTimeMs, longestDelayMs),
    )
    const onReply = (reply: Reply<Item>): void => {
      if ('warning' in reply) {
        outcome.warnings.push(reply.warning)
      } else if ('progress' in reply) {
        if (!mayGoOn()) return resolve(undefined)
        timer.refresh()
        onProgress?.(reply.progress)
      } else if ('error' in reply) {
        resolve({ ...outcome, failure: new FlowhostError(reply.error.code, reply.error.message) })
      } else {
        // From here on the pace is the server's, and a busy server is not the file's fault.
        timer.refresh()
        outcome.results.push(...reply.items.map((item) => revive(item)))
        if (reply.isLast) resolve(outcome)
        else setImmediate(() => worker.send('more'))
      }
    }
    const onAbort = (): void => reject(signal?.reason)

    signal?.addEventListener('abort', onAbort)
    cleanUps.push(
      () => clearTimeout(timer),
      () => signal?.removeEventListener('abort', onAbort),
      worker.onEnd(reject),
      // The caller's own functions run here, and what they throw is the job's failure.
      worker.listen(
        AsyncResource.bind((reply: Reply<Item>) => {
          try {
            onReply(reply)
          } catch (error) {
            reject(error)
          }
        }),
      ),
    )
    worker.send({ job })
  }).finally(() => cleanUps.forEach((cleanUp) => cleanUp()))
}

export function timedOut({ parseTimeMs }: JobOptions['limits']): FlowhostError {
  return skip(
    'timeout',
    `Reading the file took over ${parseTimeMs / 1000} s. Split it. ${adminAdvice('raise parseTimeMs.')}`,
  )
}
