import { join } from 'node:path'
import { expect, it } from 'vitest'
import { temporaryFolder } from '../../../test/temporary-folder.ts'
import { WordEmbedding } from '../../../test/word-embedding.ts'
import { withScope } from '../../core/scope.ts'
import type { SpanRecord } from '../../core/span.ts'
import { Document, SentenceSplitter, TextNode } from '../../documents/index.ts'
import type { RetrieverOptions } from '../querying/retriever.ts'
import { indexLines } from './revisions/index-copy.ts'
import { loadIndexFromStorage, storageContextFromDefaults, VectorStoreIndex } from './index.ts'

const policies = [
  new Document({
    id_: 'returns',
    text: 'Unused products may be returned within 30 days.',
    metadata: { category: 'shopping', source_url: '/policies/returns' },
    excludedEmbedMetadataKeys: ['source_url'],
  }),
  new Document({ id_: 'cars', text: 'A company car needs approval.' }),
]

async function texts(index: VectorStoreIndex, query: string): Promise<string[]> {
  const hits = await index.asRetriever({ mode: 'keyword' }).retrieve({ query })
  return hits.map(({ node }) => node.getContent()).sort()
}

it('embeds the metadata that is not excluded, and returns all of it', async () => {
  const embedModel = new WordEmbedding()
  const index = await VectorStoreIndex.fromDocuments(policies, { embedModel })
  expect(embedModel.texts[0]).toBe(`category: shopping\n\n${policies[0]?.text}`)
  const hits = await index.asRetriever({ similarityTopK: 1 }).retrieve('return a product')
  expect(hits.map(({ node }) => node.metadata)).toEqual([policies[0]?.metadata])
})

it('applies transformations in order', async () => {
  const shout = (nodes: TextNode[]): TextNode[] =>
    nodes.map((node) => new TextNode({ ...node, text: node.text.toUpperCase() }))
  const transformations = [new SentenceSplitter({ chunkSize: 6, chunkOverlap: 0 }), shout]
  const documents = [new Document({ text: 'One red apple. Two old apples.' })]
  const index = await VectorStoreIndex.fromDocuments(documents, { transformations })
  expect(await texts(index, 'apple')).toEqual(['ONE RED APPLE.', 'TWO OLD APPLES.'])
})

it('replaces a document by id, even in simultaneous inserts, and deletes it', async () => {
  const index = await VectorStoreIndex.fromDocuments([])
  await index.deleteRefDoc('a')
  expect(await texts(index, 'apple')).toEqual([])
  await Promise.all(['red apple', 'old apple'].map((text) => index.insert({ id_: 'a', text })))
  await index.insertNodes([new TextNode({ id_: 'n1', text: 'my apple', sourceId: 'b' })])
  expect(await texts(index, 'apple')).toEqual(['my apple', 'old apple'])

  await index.deleteRefDoc('a')
  expect((await index.asRetriever().retrieve('apple')).map(({ node }) => node.id_)).toEqual(['n1'])
  await index.deleteRefDoc('b')
  expect(await texts(index, 'apple')).toEqual([])
})

it.each(['red', 'green', 'blue'])(
  'keeps a document whole when its %s passage is edited',
  async (word) => {
    const words = ['red', 'green', 'blue']
    const split = () => words.map((text) => new TextNode({ text, sourceId: 'colours' }))
    const document = new Document({ id_: 'colours', text: words.join(' ') })
    const index = await VectorStoreIndex.fromDocuments([document], { transformations: [split] })
    const [hit] = await index.asRetriever({ mode: 'keyword' }).retrieve(word)
    await index.insertNodes([{ ...hit!.node, text: 'edited' }])

    const backedUp = []
    for await (const line of indexLines(index.vectorStore))
      backedUp.push(JSON.parse(line).node?.text)
    expect(backedUp.slice(1)).toEqual(words.map((each) => (each === word ? 'edited' : each)))
    expect(await texts(index, word)).toEqual([])
  },
)

it('saves as it goes with a persistDir, and embeds nothing that is there already', async () => {
  const persistDir = temporaryFolder()
  const embedModel = new WordEmbedding()
  for (let run = 0; run < 2; run++) {
    const storageContext = await storageContextFromDefaults({ persistDir })
    await VectorStoreIndex.fromDocuments(policies, { storageContext, embedModel })
  }
  expect(embedModel.texts).toHaveLength(2)
  const index = await loadIndexFromStorage(await storageContextFromDefaults({ persistDir }))
  expect(await texts(index, 'cars')).toEqual(['A company car needs approval.'])
})

it('persists an index from memory over an earlier one, vectors included', async () => {
  const persistDir = join(temporaryFolder(), 'new', 'folder')
  await (
    await VectorStoreIndex.fromDocuments([{ text: 'old car' }])
  ).storageContext.persist(persistDir)
  const embedModel = new WordEmbedding()
  const index = await VectorStoreIndex.fromDocuments(policies, { embedModel })
  await index.storageContext.persist({ persistDir })

  const loaded = await loadIndexFromStorage({ persistDir, embedModel })
  const hits = await loaded.asRetriever().retrieve('automobile')
  expect(hits).toEqual(await index.asRetriever().retrieve('automobile'))
  expect(hits.map(({ node }) => node.sourceId)).toEqual(['cars', 'returns'])
})

it('says so when there is no index to load', async () => {
  const loading = loadIndexFromStorage({ persistDir: temporaryFolder() })
  await expect(loading).rejects.toMatchObject({ code: 'index_not_found' })
})

it.each([
  [[[1, 0]], 'invalid_embedding'],
  [[[1, 0], [1]], 'invalid_embedding'],
  [
    [
      [1, 0],
      [0, 0],
    ],
    'invalid_embedding',
  ],
  [
    [
      [1, 0],
      [NaN, 1],
    ],
    'invalid_embedding',
  ],
  [
    [
      [1, 0],
      [0, 1],
    ],
    'embedding_model_changed',
  ],
])('refuses the vectors %j and keeps what it had', async (vectors, code) => {
  const embedModel = new WordEmbedding()
  const index = await VectorStoreIndex.fromDocuments([{ id_: 'cars', text: 'old car' }], {
    embedModel,
  })
  embedModel.getTextEmbeddingsBatch = async () => vectors
  await expect(index.insert(policies)).rejects.toMatchObject({ code })
  expect(await texts(index, 'car product')).toEqual(['old car'])
})

it.each([
  [{ similarityTopK: 0 }, 'similarityTopK'],
  [{ mode: 'fuzzy' }, 'not a retrieval mode'],
  [{ mode: 'dense' }, 'EMBEDDING_MODEL'],
  [{ filters: { category: 'shopping' } }, 'Filters look like'],
  [{ filters: { filters: [{ key: 'a', value: 1, operator: '~' }] } }, 'operator'],
  [{ filters: { filters: [{ key: 'a' }] } }, 'needs a value'],
  [{ filters: { filters: [{ key: 'a', value: 'soon', operator: '>' }] } }, 'needs a number'],
])('explains what is wrong with %j', async (options, words) => {
  const index = await VectorStoreIndex.fromDocuments(policies)
  const retrieve = async (): Promise<unknown> =>
    index.asRetriever(options as RetrieverOptions).retrieve('car')
  await expect(retrieve()).rejects.toThrow(words)
})

it('records a retrieval span', async () => {
  const index = await VectorStoreIndex.fromDocuments(policies)
  const spans: SpanRecord[] = []
  await withScope({ onSpan: (span) => spans.push(span) }, () => texts(index, 'car'))
  expect(spans).toMatchObject([{ kind: 'retrieval', name: 'keyword', input: 'car' }])
})
