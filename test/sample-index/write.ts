// Has a released Flowhost index the project in the working directory.
//
//   tsx write.ts <folder of the built release> [<Milvus URL>]
//
// It writes to Milvus if that is given, else to QDRANT_URL, else to storage/data-index/, from where
// 1.sqlite was copied. What it sends to a server it saves as requests.json.gz, from where
// 1.milvus.json.gz and 1.qdrant.json.gz were copied. Never write a sample again: it stands for what
// users have.

import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { gzipSync } from 'node:zlib'
import { MilvusClient } from '@zilliz/milvus2-sdk-node'
import { WordEmbedding } from '../word-embedding.ts'
import { inserted, sampleFiles, ticketReader } from './content.ts'

const [release = '', uri] = process.argv.slice(2)
const load = (path: string) => import(pathToFileURL(join(release, 'dist/lib', path)).href)

const requests: unknown[] = []

function recordQdrant(): void {
  const send = fetch
  globalThis.fetch = (url, init) => {
    const path = String(url).replace(/.*\/collections\/[^/?]+/, '')
    if (init?.body && !/^\/points\/(scroll|query|count)/.test(path))
      requests.push({ method: init.method, path, body: JSON.parse(String(init.body)) })
    return send(url, init)
  }
}

function recordingMilvus(address: string): object {
  const client = new MilvusClient({ address })
  const call = (method: string) => (request: object) => {
    if (!/^(describe|get|query|search)/.test(method))
      requests.push({ method, body: structuredClone(request) })
    return Reflect.get(client, method).call(client, request)
  }
  return new Proxy({}, { get: (_, name) => (name in client ? call(String(name)) : undefined) })
}

async function write(): Promise<void> {
  const flowhost = await load('index.js')
  flowhost.Settings.embedModel = new WordEmbedding()
  if (uri) {
    const vectorStore = new flowhost.MilvusVectorStore({ milvusClient: recordingMilvus(uri) })
    return flowhost.VectorStoreIndex.fromDocuments(inserted, { vectorStore })
  }
  recordQdrant()
  for (const [name, text] of Object.entries(sampleFiles)) {
    mkdirSync(join(name, '..'), { recursive: true })
    writeFileSync(name, text)
  }
  flowhost.registerReader('.log', ticketReader)
  await (await flowhost.openIndex()).insert(inserted)
  const { indexUpload } = await load('rag/indexing/app-index.js')
  await indexUpload({ id: 'u1', name: 'mine.txt', path: 'upload.txt', url: '/uploads/u1' })
}

void write().then(() => {
  writeFileSync('requests.json.gz', gzipSync(JSON.stringify(requests), { level: 9 }))
  process.exit()
})
