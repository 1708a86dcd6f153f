import { parentPort, workerData } from 'node:worker_threads'
import { toSkip } from './skipped.ts'

export type Request<Job> = { job: Job } | 'more'

export type Reply<Item> =
  { items: Item[]; isLast: boolean } | { error: { code: string; message: string } }

export const outOfMemoryExitCode = 77

/** Receiving a message blocks the main thread, so results cross in batches, each when asked for. */
const batchSize = 250

/** The thread's side of a `WorkerPool`. */
export function serveJobs<Job, Item>(perform: (job: Job) => Promise<Item[]>): void {
  let items: Item[] = []
  let sent = 0

  const answer = async (request: Request<Job>): Promise<Reply<Item>> => {
    if (request !== 'more') [items, sent] = [await perform(request.job), 0]
    const batch = items.slice(sent, (sent += batchSize))
    const isLast = sent >= items.length
    if (isLast) items = []
    return { items: batch, isLast }
  }

  parentPort?.on('message', (request: Request<Job>) => {
    answer(request)
      .then((reply) => parentPort?.postMessage(reply))
      .catch((error: unknown) => {
        const { code, message } = toSkip(error)
        parentPort?.postMessage({ error: { code, message } } satisfies Reply<Item>)
      })
  })

  // The thread's heap limit does not cover buffers, which is where compressed streams unpack.
  setInterval(() => {
    if (process.memoryUsage().arrayBuffers > workerData.memoryBytes)
      process.exit(outOfMemoryExitCode)
  }, 100).unref()
}
