import type { Worker } from 'node:worker_threads'
import { FlowhostError, messageOf } from '../../core/error.ts'
import { globalSlot } from '../../core/global-slot.ts'
import { inScope } from '../../core/scope.ts'
import { startWorker } from '../../core/worker-thread.ts'

export interface LocalModel {
  source: string
  dtype: string
  pooling: 'mean' | 'cls'
  cacheDir: string
}

export interface EmbeddingJob {
  id: number
  model: LocalModel
  texts: string[]
}

export type EmbeddingReply =
  { id: number; vectors: Float32Array[] } | { id: number; code: string; message: string }

/** Inference blocks its thread, so it has one of its own, which all local models share. */
class EmbeddingThread {
  readonly #waiting = new Map<number, (reply: EmbeddingReply) => void>()
  #worker: Worker | undefined
  #nextId = 0

  send(model: LocalModel, texts: string[]): Promise<EmbeddingReply> {
    const worker = (this.#worker ??= inScope({}, () => this.#start()))
    const job: EmbeddingJob = { id: this.#nextId++, model, texts }
    return new Promise((resolve) => {
      this.#waiting.set(job.id, resolve)
      worker.ref()
      worker.postMessage(job)
    })
  }

  #start(): Worker {
    // Set here, because native code does not see a worker's own copy of the environment.
    process.env.ORT_DISABLE_TELEMETRY ??= '1'
    let cause = 'it exited'
    return startWorker('llm/local/embedding-worker')
      .on('message', (reply: EmbeddingReply) => this.#settle(reply))
      .on('error', (error) => (cause = messageOf(error)))
      .on('exit', () => {
        this.#worker = undefined
        const message = `The local embedding model stopped (${cause}). Try again.`
        for (const id of this.#waiting.keys()) {
          this.#settle({ id, code: 'local_model_failed', message })
        }
      })
  }

  #settle(reply: EmbeddingReply): void {
    this.#waiting.get(reply.id)?.(reply)
    this.#waiting.delete(reply.id)
    if (this.#waiting.size === 0) this.#worker?.unref()
  }
}

export async function embedInThread(model: LocalModel, texts: string[]): Promise<number[][]> {
  const thread = globalSlot('embedding-thread', () => new EmbeddingThread())
  const reply = await thread.send(model, texts)
  if ('code' in reply) throw new FlowhostError(reply.code, reply.message)
  return reply.vectors.map((vector) => Array.from(vector))
}
