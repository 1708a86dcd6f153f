import { startWorker } from '../../../core/worker-thread.ts'
import { dotProducts } from './dot-products.ts'
import type { ScanJob } from './scan-worker.ts'

/** A few milliseconds of work. */
const mostValuesOnMainThread = 4_000_000

/** A thread holds on to replaced segments until it collects garbage, which it seldom needs to. */
const scansPerThread = 500

/** One thread that answers scans in order, and lets the process exit while it has none. */
class ScanThread {
  readonly #worker = startWorker('rag/stores/embedded/scan-worker')
  readonly #waiting: { resolve(products: Float32Array): void; reject(error: unknown): void }[] = []
  #scansLeft = scansPerThread

  constructor() {
    this.#worker.on('message', (products: Float32Array) => {
      this.#waiting.shift()?.resolve(products)
      if (this.#waiting.length > 0) return
      if (this.isSpent) void this.#worker.terminate()
      else this.#worker.unref()
    })
    this.#worker.on('error', (error) => {
      this.#scansLeft = 0
      for (const { reject } of this.#waiting.splice(0)) reject(error)
    })
  }

  get isSpent(): boolean {
    return this.#scansLeft === 0
  }

  scan(job: ScanJob): Promise<Float32Array> {
    this.#scansLeft--
    this.#worker.ref()
    this.#worker.postMessage(job)
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }))
  }
}

let thread: ScanThread | undefined

/** The query's dot product with every row. A large scan runs off the event loop. */
export async function scan(job: ScanJob): Promise<Float32Array> {
  const values = job.matrices.reduce((sum, matrix) => sum + matrix.length, 0)
  if (values <= mostValuesOnMainThread) return dotProducts(job.matrices, job.query)
  if (!thread || thread.isSpent) thread = new ScanThread()
  return thread.scan(job)
}
