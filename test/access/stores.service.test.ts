import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import {
  Document,
  MilvusVectorStore,
  openIndex,
  QdrantVectorStore,
  type VectorStore,
} from '../../lib/index.ts'
import { backUpProject, restoreProject } from '../as-command.ts'
import { oneStep } from '../chat-workflows.ts'
import { startApi } from '../start-api.ts'
import { temporaryFolder } from '../temporary-folder.ts'
import { WordEmbedding } from '../word-embedding.ts'
import { walkAsOutsider } from './outsider.ts'

const { TEST_QDRANT_URL: url, TEST_QDRANT_API_KEY: apiKey, TEST_MILVUS_URL: uri } = process.env

describe.for([
  [
    'Qdrant',
    url,
    (collectionName: string) => new QdrantVectorStore({ url, apiKey, collectionName }),
  ],
  ['Milvus', uri, (collectionName: string) => new MilvusVectorStore({ uri, collectionName })],
] as const)('on %s', ([, address, open]) => {
  function emptyStore() {
    const store = open(`flowhost_test_${randomUUID().replaceAll('-', '')}`)
    onTestFinished(() => store.drop())
    return store
  }

  it.skipIf(!address)(
    'an outsider is shown nothing, and the store does the filtering',
    { timeout: 240_000 },
    async () => {
      const vectorStore = emptyStore()
      const search = vi.spyOn(vectorStore, 'search')
      await walkAsOutsider({ vectorStore })
      const filtered = search.mock.calls.findLastIndex(([{ access }]) => access)
      expect(JSON.stringify(await search.mock.results[filtered]!.value)).not.toContain('merger')
    },
  )

  it.skipIf(!address)('a backup brings its documents to the embedded store, and back', async () => {
    const workflow = oneStep(async (input) => {
      const index = await openIndex()
      if (input === 'insert') await index.insert(new Document({ text: 'An inserted car' }))
      const found = await index.asRetriever({ mode: 'dense' }).retrieve('automobile')
      return found.map(({ node }) => node.text).join()
    })
    const project = (vectorStore?: VectorStore) => {
      return { workflow, vectorStore, embedModel: new WordEmbedding(), root: temporaryFolder() }
    }
    let from = project(emptyStore())
    await (await startApi(from)).ask({ message: 'insert' })
    for (const to of [project(), project(emptyStore())]) {
      const folder = join(temporaryFolder(), 'backup')
      await backUpProject(folder, from)
      await restoreProject(folder, to)
      expect((await (await startApi(to)).ask({ message: 'find' })).text).toBe('An inserted car')
      from = to
    }
  })
})
