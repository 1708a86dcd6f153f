import { randomUUID } from 'node:crypto'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { sampleFiles } from '../../../../test/sample-index/content.ts'
import { describeSync, found } from '../../../../test/sync-conformance.ts'
import { temporaryProject } from '../../../../test/temporary-folder.ts'
import {
  describeProjectUpgrade,
  describeUpgrade,
  requestsOfRelease,
} from '../../../../test/upgrade-conformance.ts'
import { WordEmbedding } from '../../../../test/word-embedding.ts'
import { Settings } from '../../../llm/settings.ts'
import { projectIndex } from '../../indexing/project-index.ts'
import { openIndex } from '../../indexing/index.ts'
import { describeStore } from '../../../testing/describe-store.ts'
import { Connection } from './connection.ts'
import { QdrantVectorStore } from './qdrant-store.ts'

const { TEST_QDRANT_URL: url = '', TEST_QDRANT_API_KEY: apiKey } = process.env
const connect = (): Connection => new Connection({ url, apiKey, timeout: 60_000, maxRetries: 0 })

/** The name of a collection that is deleted when the test ends. */
function ownCollection(): string {
  const name = `flowhost-test-${randomUUID()}`
  onTestFinished(async () => {
    await connect().request((api, init) => api.deleteCollection({ collection_name: name }, init))
  })
  return name
}

function giveToApp(): void {
  vi.stubEnv('QDRANT_URL', url)
  vi.stubEnv('QDRANT_API_KEY', apiKey)
  vi.stubEnv('QDRANT_COLLECTION', ownCollection())
  onTestFinished(() => void vi.unstubAllEnvs())
}

describe.skipIf(!url)('Qdrant', () => {
  describeStore('the store', () => {
    const collectionName = ownCollection()
    return () => new QdrantVectorStore({ url, apiKey, collectionName })
  })

  describeSync('a collection', giveToApp)

  describe('a collection that version 0.1 wrote', () => {
    const enterOldProject = async (): Promise<void> => {
      giveToApp()
      temporaryProject(sampleFiles)
      const headers = { 'content-type': 'application/json', ...(apiKey && { 'api-key': apiKey }) }
      for (const { method, path, body } of requestsOfRelease('qdrant')) {
        const target = `${url}/collections/${process.env.QDRANT_COLLECTION}${path}`
        const reply = await fetch(target, { method, headers, body: JSON.stringify(body) })
        expect(reply.ok, await reply.text()).toBe(true)
      }
    }
    describeUpgrade(() => enterOldProject().then(() => new QdrantVectorStore()))
    describeProjectUpgrade(enterOldProject)
  })

  it('rebuilds the collection behind an alias, and keeps the alias', async () => {
    giveToApp()
    temporaryProject({ 'data/a.txt': 'apple' })
    await openIndex()
    const alias = { collection_name: process.env.QDRANT_COLLECTION!, alias_name: ownCollection() }
    await connect().request((api, init) =>
      api.updateAliases({ actions: [{ create_alias: alias }] }, init),
    )
    vi.stubEnv('QDRANT_COLLECTION', alias.alias_name)
    Settings.embedModel = new WordEmbedding()
    onTestFinished(() => void (Settings.embedModel = undefined))

    expect(await projectIndex().sync('data', { rebuild: true })).toMatchObject({ indexed: 1 })
    expect(await projectIndex().asRetriever({ mode: 'dense' }).retrieve('apple')).toHaveLength(1)
    const { aliases } = await connect().request((api, init) => api.getCollectionsAliases({}, init))
    expect(aliases).toContainEqual(alias)
  })

  it('takes 2,000 points of 1,536 floats, which are over the body limit together', async () => {
    const store = new QdrantVectorStore({ url, apiKey, collectionName: ownCollection() })
    await store.create({ analysis: 1, embedding: { model: 'wide', dimensions: 1536 } })
    const embedding = Float32Array.from({ length: 1536 }, (_, index) => Math.sin(index))
    const keywords = { indices: Uint32Array.of(1), values: Float32Array.of(1) }
    const mark = { position: 0, isLast: true, partition: 'shared' }
    const ids = Array.from({ length: 2000 }, (_, index) => `p${index}`)
    await store.add(
      ids.map((id) => ({
        ...mark,
        source: id,
        revision: id,
        node: { id_: id },
        keywords,
        embedding,
      })),
    )
    expect(await store.ends()).toHaveLength(2000)
  })

  it('neither uses nor drops a collection that something else made', async () => {
    const collectionName = ownCollection()
    const target = { collection_name: collectionName }
    const vectors = { theirs: { size: 4, distance: 'Dot' as const } }
    await connect().request((api, init) => api.createCollection({ ...target, vectors }, init))
    const store = new QdrantVectorStore({ url, apiKey, collectionName })
    await expect(store.manifest()).rejects.toMatchObject({ code: 'qdrant_foreign_collection' })
    await expect(store.drop()).rejects.toMatchObject({ code: 'qdrant_foreign_collection' })
    expect(await connect().request((api, init) => api.getCollection(target, init))).toHaveProperty(
      'config',
    )
  })

  it('is not emptied by an instance that was deployed without the files', async () => {
    giveToApp()
    temporaryProject({ 'data/a.txt': 'apple' })
    await openIndex()
    temporaryProject({ 'data/.gitkeep': '' })
    await openIndex()
    expect(await found('apple')).toEqual(['apple'])
  })
})
