import type { Worker } from 'node:worker_threads'
import { FlowhostError, messageOf } from '../../core/error.ts'
import { globalSlot } from '../../core/global-slot.ts'
import { inScope } from '../../core/scope.ts'
import { startWorker } from '../../core/worker-thread.ts'

export interface LocalWeights {
  source: string
  dtype: string
  cacheDir: string
}

export interface LocalModel extends LocalWeights {
  pooling: 'mean' | 'cls'
}

export type ModelTask =
  | { kind: 'embedding'; model: LocalModel; texts: string[] }
  | { kind: 'reranking'; model: LocalWeights; texts: string[]; query: string }

export interface ModelJob {
  id: number
  task: ModelTask
}

export type ModelReply =
  { id: number; rows: Float32Array[] } | { id: number; code: string; message: string }

/** Inference blocks its thread, so it has one of its own, which all local models share. */
class ModelThread {
  readonly #waiting = new Map<number, (reply: ModelReply) => void>()
  #worker: Worker | undefined
  #nextId = 0

  send(task: ModelTask): Promise<ModelReply> {
    const worker = (this.#worker ??= inScope({}, () => this.#start()))
    const job: ModelJob = { id: this.#nextId++, task }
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
    return startWorker('llm/local/model-worker')
      .on('message', (reply: ModelReply) => this.#settle(reply))
      .on('error', (error) => (cause = messageOf(error)))
      .on('exit', () => {
        this.#worker = undefined
        const message = `The local model stopped (${cause}). Try again.`
        for (const id of this.#waiting.keys()) {
          this.#settle({ id, code: 'local_model_failed', message })
        }
      })
  }

  #settle(reply: ModelReply): void {
    this.#waiting.get(reply.id)?.(reply)
    this.#waiting.delete(reply.id)
    if (this.#waiting.size === 0) this.#worker?.unref()
  }
}

async function inThread(task: ModelTask): Promise<number[][]> {
  const reply = await globalSlot('model-thread', () => new ModelThread()).send(task)
  if ('code' in reply) throw new FlowhostError(reply.code, reply.message)
  return reply.rows.map((row) => Array.from(row))
}

export function embedInThread(model: LocalModel, texts: string[]): Promise<number[][]> {
  return inThread({ kind: 'embedding', model, texts })
}

/** A cross-encoder's log-odds that each text answers the query. */
export async function scoreInThread(
  model: LocalWeights,
  query: string,
  texts: string[],
): Promise<number[]> {
  const rows = await inThread({ kind: 'reranking', model, texts, query })
  // Some models give one logit, and others one for "no" and one for "yes".
  return rows.map(([first = 0, second]) => (second === undefined ? first : second - first))
}
