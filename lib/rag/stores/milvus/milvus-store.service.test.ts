import { execFile } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { promisify } from 'node:util'
import { DataType, MilvusClient } from '@zilliz/milvus2-sdk-node'
import { describe, expect, it, onTestFinished } from 'vitest'
import { describeUpgrade, requestsOfRelease } from '../../../../test/upgrade-conformance.ts'
import { WordEmbedding } from '../../../../test/word-embedding.ts'
import { Document, type Metadata } from '../../../documents/index.ts'
import { VectorStoreIndex } from '../../indexing/index.ts'
import type { MetadataFilter } from '../../querying/retriever.ts'
import { describeStore } from '../../../testing/describe-store.ts'
import { MilvusVectorStore, type MilvusVectorStoreOptions } from './milvus-store.ts'

const { TEST_MILVUS_URL: uri = '' } = process.env

let client: MilvusClient | undefined
const official = (): MilvusClient =>
  (client ??= new MilvusClient({ address: uri, logLevel: 'error' }))

/** The name of a collection that is dropped when the test ends. */
function ownCollection(): string {
  const name = `flowhost_test_${randomUUID().replaceAll('-', '')}`
  onTestFinished(async () => void (await official().dropCollection({ collection_name: name })))
  return name
}

function indexed(
  metadata: Record<string, Metadata>,
  options: MilvusVectorStoreOptions = { uri, collection: ownCollection() },
): Promise<VectorStoreIndex> {
  const documents = Object.entries(metadata).map(
    ([id_, metadata]) => new Document({ id_, text: 'apple', metadata }),
  )
  const vectorStore = new MilvusVectorStore(options)
  return VectorStoreIndex.fromDocuments(documents, { vectorStore, embedModel: new WordEmbedding() })
}

async function found(index: VectorStoreIndex, ...filters: MetadataFilter[]): Promise<unknown[]> {
  const hits = await index.asRetriever({ filters: { filters } }).retrieve('apple')
  return hits.map(({ node }) => node.sourceId).sort()
}

describe.skipIf(!uri)('Milvus', () => {
  describeStore('the store', () => {
    const collectionName = ownCollection()
    return () => new MilvusVectorStore({ uri, collectionName })
  })

  describe('a collection that version 0.1 wrote', () => {
    describeUpgrade(async () => {
      const collectionName = ownCollection()
      for (const { method, body } of requestsOfRelease('milvus')) {
        const reply = await official()[method]({ ...body, collection_name: collectionName })
        expect(reply.status ?? reply).toMatchObject({ error_code: 'Success' })
      }
      return new MilvusVectorStore({ uri, collectionName })
    })
  })

  it('takes expression syntax in keys, values and ids as text', async () => {
    const text = '"] or id != "\\ {x} %\n'
    const index = await indexed({ [text]: { [text]: text }, other: { [text]: 'plain' } })
    expect(await found(index, { key: text, value: text })).toEqual([text])
    await index.deleteRefDoc(text)
    expect(await found(index)).toEqual(['other'])
  })

  it('compares each value of a list, with bounds of any size', async () => {
    const index = await indexed({ a: { n: [-3, 1e20] }, b: { n: 5 } })
    expect(await found(index, { key: 'n', value: 1e20, operator: '>=' })).toEqual(['a'])
    expect(await found(index, { key: 'n', value: -1e-7, operator: '<' })).toEqual(['a'])
  })

  it.each([
    (collection: string) => ({ params: { configOrAddress: uri }, collection }),
    (collection: string) => ({ params: { configOrAddress: { address: uri } }, collection }),
    (collection: string) => ({ milvusClient: official(), collection }),
    (name: string) => ({ uri, collection_name: name }),
  ])("takes LlamaIndex's options, form %#", async (optionsFor) => {
    const collectionName = ownCollection()
    expect(await found(await indexed({ a: {} }, optionsFor(collectionName)))).toEqual(['a'])
    expect(await new MilvusVectorStore({ uri, collectionName }).ends()).toHaveLength(1)
  })

  it('loads a collection that was released', async () => {
    const collection = ownCollection()
    const index = await indexed({ a: {} }, { uri, collection })
    await official().releaseCollection({ collection_name: collection })
    expect(await found(index)).toEqual(['a'])
  })

  it('refuses a wrong dim, and a chunk that does not fit', async () => {
    await expect(indexed({ a: {} }, { uri, dim: 3 })).rejects.toThrow('dim is 3')
    const store = new MilvusVectorStore({ uri, collection: ownCollection() })
    await store.create({ analysis: 1, embedding: null })
    const keywords = { indices: Uint32Array.of(), values: Float32Array.of() }
    const mark = { source: 'a.txt', revision: 'a', position: 0, isLast: true, partition: 'shared' }
    const add = (text: string): Promise<void> =>
      store.add([{ ...mark, keywords, node: { id_: 'a', text } }])
    await add('é'.repeat(32_000))
    await expect(add('é'.repeat(33_000))).rejects.toMatchObject({ code: 'chunk_too_large' })
  })

  it('neither uses nor drops a collection that something else made', async () => {
    const collection_name = ownCollection()
    const fields = [
      { name: 'id', data_type: DataType.Int64, is_primary_key: true },
      { name: 'vector', data_type: DataType.FloatVector, dim: 4 },
    ]
    await official().createCollection({ collection_name, fields })
    const store = new MilvusVectorStore({ uri, collection_name })
    await expect(store.manifest()).rejects.toMatchObject({ code: 'milvus_foreign_collection' })
    await expect(store.drop()).rejects.toMatchObject({ code: 'milvus_foreign_collection' })
    expect(await official().hasCollection({ collection_name })).toMatchObject({ value: true })
  })

  it('lets a script end without closing anything', async () => {
    const script = `
      import { MilvusVectorStore } from '${new URL('milvus-store.ts', import.meta.url)}'
      console.log(await new MilvusVectorStore({ collection: 'absent' }).manifest())`
    const { stdout } = await promisify(execFile)(
      process.execPath,
      ['--import', 'tsx', '--input-type=module', '--eval', script],
      { env: { ...process.env, MILVUS_ADDRESS: uri }, timeout: 50_000 },
    )
    expect(stdout).toContain('undefined')
  })
})
