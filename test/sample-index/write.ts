// Has a released Flowhost index the project in the working directory.
//
//   tsx write.ts <folder of the built release> [<Milvus URL> <collection>]
//
// It writes to Milvus if that is given, else to QDRANT_URL, else to storage/data-index/, from
// where 1.sqlite was copied. Never write a sample again: it stands for what users have.

import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { WordEmbedding } from '../word-embedding.ts'
import { inserted, sampleFiles, ticketReader } from './content.ts'

const [release = '', uri, collectionName] = process.argv.slice(2)
const load = (path: string) => import(pathToFileURL(join(release, 'dist/lib', path)).href)

async function write(): Promise<void> {
  const flowhost = await load('index.js')
  flowhost.Settings.embedModel = new WordEmbedding()
  if (uri) {
    const vectorStore = new flowhost.MilvusVectorStore({ uri, collectionName })
    await flowhost.VectorStoreIndex.fromDocuments(inserted, { vectorStore })
    process.exit()
  }
  for (const [name, text] of Object.entries(sampleFiles)) {
    mkdirSync(join(name, '..'), { recursive: true })
    writeFileSync(name, text)
  }
  flowhost.registerReader('.log', ticketReader)
  await (await flowhost.openIndex()).insert(inserted)
  const { indexUpload } = await load('rag/indexing/app-index.js')
  await indexUpload({ id: 'u1', name: 'mine.txt', path: 'upload.txt', url: '/uploads/u1' })
}

void write()
