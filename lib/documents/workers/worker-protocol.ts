import { Worker } from 'node:worker_threads'
import type { Reading, ReadProgress, ReadWarning } from '../reading.ts'
import { toSkip } from '../skipped.ts'

export type Request<Job> = { job: Job } | 'more'

export type Reply<Item> =
  | { progress: ReadProgress }
  | { warning: ReadWarning }
  | { items: Item[]; isLast: boolean }
  | { error: { code: string; message: string } }

/** V8 writes these words to standard error when the heap is full, and so does the watchdog. */
export const outOfMemoryWords = 'out of memory'

/** Receiving a message blocks the server, so results cross in batches, each when asked for. */
const batchSize = 250

/**
 * Runs in a thread of its own, since a parser may never give the main one back. It ends the process
 * when the server is gone, or over the limit: the heap's does not cover buffers or WebAssembly.
 */
const watchdog = `
  const { server, mostBytes } = require('node:worker_threads').workerData
  const end = () => process.kill(process.pid, 'SIGKILL')
  setInterval(() => {
    try {
      process.kill(server, 0)
    } catch {
      end()
    }
    if (process.ppid !== server) end()
    if (process.memoryUsage.rss() <= mostBytes) return
    require('node:fs').writeSync(2, '${outOfMemoryWords}')
    end()
  }, 50)`

/** The worker's side of a `WorkerPool`. Items are taken from `perform` only as they are asked for. */
export function serveJobs<Job, Item>(
  perform: (job: Job, report: Pick<Reading, 'warn' | 'progress'>) => Promise<Iterable<Item>>,
): void {
  let items: Iterator<Item> | undefined

  const send = (reply: Reply<Item>): void => void process.send?.(reply)
  const warn = (warning: ReadWarning): void => send({ warning })
  const progress = (done: number, total: number): void => send({ progress: { done, total } })
  const answer = async (request: Request<Job>): Promise<void> => {
    if (request !== 'more')
      items = (await perform(request.job, { warn, progress }))[Symbol.iterator]()
    const batch: Item[] = []
    while (items && batch.length < batchSize) {
      const next = items.next()
      if (next.done) items = undefined
      else batch.push(next.value)
    }
    send({ items: batch, isLast: !items })
  }

  process.on('message', (request: Request<Job>) => {
    answer(request).catch((error: unknown) => {
      const { code, message } = toSkip(error)
      send({ error: { code, message } })
    })
  })
  process.on('disconnect', () => process.exit())
  // A terminal or service manager signals the whole group. That must not pass for a bad file.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {})

  const [server, memoryBytes = Infinity] = process.argv.slice(2).map(Number)
  const workerData = { server, mostBytes: process.memoryUsage.rss() + 2 * memoryBytes }
  new Worker(watchdog, { eval: true, execArgv: [], env: {}, workerData }).unref()
}
