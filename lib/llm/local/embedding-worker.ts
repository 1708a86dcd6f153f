import { existsSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { isAbsolute } from 'node:path'
import { parentPort } from 'node:worker_threads'
import { FlowhostError, isFlowhostError, messageOf } from '../../core/error.ts'
import { importOptionalPeer } from '../../core/optional-peer.ts'
import type { EmbeddingJob, EmbeddingReply, LocalModel } from './embedding-thread.ts'

type Extractor = (
  texts: string[],
  options: { pooling: string; normalize: boolean },
) => Promise<{ data: Float32Array }>

/** The little that we use of @huggingface/transformers, which need not be installed. */
interface Transformers {
  env: { remoteHost: string; cacheDir: string | null }
  pipeline(task: 'feature-extraction', model: string, options: object): Promise<Extractor>
}

const extractors = new Map<string, Promise<Extractor>>()

async function load({ source, dtype, cacheDir }: LocalModel): Promise<Extractor> {
  if (isAbsolute(source) && !existsSync(source)) throw new Error('there is no such folder')
  const { env, pipeline } = await importOptionalPeer<Transformers>(
    '@huggingface/transformers',
    'A local embedding model',
    'ONNXRUNTIME_NODE_INSTALL=skip npm install @huggingface/transformers',
  )
  env.cacheDir = cacheDir
  env.remoteHost = process.env.HF_ENDPOINT || env.remoteHost
  return pipeline('feature-extraction', source, {
    dtype,
    // The runtime would count the host's cores, not the share that a container has of them.
    session_options: { intraOpNumThreads: Math.min(availableParallelism(), 8) },
  })
}

function extractorFor(model: LocalModel): Promise<Extractor> {
  const key = `${model.dtype} ${model.source}`
  const extractor =
    extractors.get(key) ??
    load(model).catch((error: unknown) => {
      extractors.delete(key)
      if (isFlowhostError(error)) throw error
      throw new FlowhostError(
        'local_model_unavailable',
        `Cannot load the embedding model "${model.source}" (${messageOf(error)}). EMBEDDING_MODEL needs local: and then a Hugging Face name or a folder with ONNX weights, such as local:Xenova/all-MiniLM-L6-v2.`,
      )
    })
  extractors.set(key, extractor)
  return extractor
}

async function embed({ id, model, texts }: EmbeddingJob): Promise<EmbeddingReply> {
  try {
    const extract = await extractorFor(model)
    const { data } = await extract(texts, { pooling: model.pooling, normalize: true })
    const length = data.length / texts.length
    return { id, vectors: texts.map((_, row) => data.slice(row * length, (row + 1) * length)) }
  } catch (error) {
    if (isFlowhostError(error)) return { id, code: error.code, message: error.message }
    const message = `The local embedding model failed: ${messageOf(error)}`
    return { id, code: 'local_model_failed', message }
  }
}

parentPort?.on('message', async (job: EmbeddingJob) => parentPort?.postMessage(await embed(job)))
