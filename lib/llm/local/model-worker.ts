import { existsSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { isAbsolute } from 'node:path'
import { parentPort } from 'node:worker_threads'
import { FlowhostError, isFlowhostError, messageOf } from '../../core/error.ts'
import { importOptionalPeer } from '../../core/optional-peer.ts'
import type { ModelJob, ModelReply, ModelTask } from './model-thread.ts'

type Tensor = { data: Float32Array }
type Pretrained<T> = { from_pretrained(model: string, options?: object): Promise<T> }

/** The little that we use of @huggingface/transformers, which need not be installed. */
interface Transformers {
  env: { remoteHost: string; cacheDir: string | null }
  pipeline(
    task: 'feature-extraction',
    model: string,
    options: object,
  ): Promise<(texts: string[], options: { pooling: string; normalize: boolean }) => Promise<Tensor>>
  AutoTokenizer: Pretrained<(texts: string[], options: object) => object>
  AutoModelForSequenceClassification: Pretrained<(inputs: object) => Promise<{ logits: Tensor }>>
}

/** Gives a row of numbers for each text. */
type Runner = (texts: string[], query: string) => Promise<Tensor>

const advice: Record<ModelTask['kind'], string> = {
  embedding:
    'EMBEDDING_MODEL needs local: and then a Hugging Face name or a folder with ONNX weights, such as local:Xenova/all-MiniLM-L6-v2.',
  reranking: 'Give a Hugging Face name or a folder with ONNX weights.',
}

const runners = new Map<string, Promise<Runner>>()

async function load(task: ModelTask): Promise<Runner> {
  const { source, dtype, cacheDir } = task.model
  if (isAbsolute(source) && !existsSync(source)) throw new Error('there is no such folder')
  const transformers = await importOptionalPeer<Transformers>(
    '@huggingface/transformers',
    `A local ${task.kind} model`,
    // In a checkout it is an optional peer, which npm does not install without the flag.
    'ONNXRUNTIME_NODE_INSTALL=skip npm install --save-prod @huggingface/transformers',
  )
  const { env, pipeline, AutoTokenizer, AutoModelForSequenceClassification } = transformers
  env.cacheDir = cacheDir
  env.remoteHost = process.env.HF_ENDPOINT || env.remoteHost
  const options = {
    dtype,
    session_options: {
      // The runtime would count the host's cores, not the share that a container has of them.
      intraOpNumThreads: Math.min(availableParallelism(), 8),
      // Its threads would keep the cores busy while they wait for the next query.
      extra: { session: { intra_op: { allow_spinning: '0' } } },
    },
  }

  if (task.kind === 'embedding') {
    const { pooling } = task.model
    const extract = await pipeline('feature-extraction', source, options)
    return (texts) => extract(texts, { pooling, normalize: true })
  }
  const tokenize = await AutoTokenizer.from_pretrained(source)
  const classify = await AutoModelForSequenceClassification.from_pretrained(source, options)
  return async (texts, query) => {
    const queries = texts.map(() => query)
    const pairs = tokenize(queries, { text_pair: texts, padding: true, truncation: true })
    return (await classify(pairs)).logits
  }
}

function runnerFor(task: ModelTask): Promise<Runner> {
  const { kind, model } = task
  const key = JSON.stringify([kind, model])
  const runner =
    runners.get(key) ??
    load(task).catch((error: unknown) => {
      runners.delete(key)
      if (isFlowhostError(error)) throw error
      throw new FlowhostError(
        'local_model_unavailable',
        `Cannot load the ${kind} model "${model.source}" (${messageOf(error)}). ${advice[kind]}`,
      )
    })
  runners.set(key, runner)
  return runner
}

async function perform({ id, task }: ModelJob): Promise<ModelReply> {
  try {
    const run = await runnerFor(task)
    const { data } = await run(task.texts, task.kind === 'reranking' ? task.query : '')
    const length = data.length / task.texts.length
    return { id, rows: task.texts.map((_, row) => data.slice(row * length, (row + 1) * length)) }
  } catch (error) {
    if (isFlowhostError(error)) return { id, code: error.code, message: error.message }
    const message = `The local ${task.kind} model failed: ${messageOf(error)}`
    return { id, code: 'local_model_failed', message }
  }
}

parentPort?.on('message', async (job: ModelJob) => parentPort?.postMessage(await perform(job)))
