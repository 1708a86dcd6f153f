import { describe, expect, it } from 'vitest'
import { Document, type Metadata } from '../lib/documents/index.ts'
import { VectorStoreIndex } from '../lib/rag/indexing/index.ts'
import type { MetadataFilter, RetrieverOptions } from '../lib/rag/querying/retriever.ts'
import { EmbeddedVectorStore } from '../lib/rag/stores/index.ts'
import type { IndexedChunk, Manifest, VectorStore } from '../lib/rag/stores/vector-store.ts'
import { WordEmbedding } from './word-embedding.ts'

/** Called once in each test. The function that it returns connects to that test's empty store. */
export type StoreFactory = () => () => VectorStore

const manifest: Manifest = { analysis: 1, embedding: { model: 'plane', dimensions: 2 } }

function chunk(id: string, changes: Partial<IndexedChunk> = {}): IndexedChunk {
  return {
    source: id,
    revision: id,
    position: 0,
    isLast: true,
    partition: 'shared',
    node: { id_: id, text: `Text of ${id}`, metadata: {} },
    keywords: { indices: Uint32Array.of(7), values: Float32Array.of(1) },
    embedding: Float32Array.of(1, 0),
    ...changes,
  }
}

function chunksOf(revision: string, count: number): IndexedChunk[] {
  return Array.from({ length: count }, (_, position) =>
    chunk(`${revision}-${position}`, {
      source: 'book',
      revision,
      position,
      isLast: position === count - 1,
    }),
  )
}

async function idsIn(store: VectorStore, partitions = ['shared']): Promise<string[]> {
  const hits = await store.search({ keywords: chunk('').keywords, partitions, limit: 100 })
  return hits.map(({ node }) => node.id_).sort()
}

async function find(
  index: VectorStoreIndex,
  query: string,
  options?: RetrieverOptions,
): Promise<unknown[]> {
  const hits = await index.asRetriever(options).retrieve(query)
  return hits.map(({ node }) => node.sourceId)
}

/** What every `VectorStore` must do. */
export function describeStore(name: string, newStore: StoreFactory): void {
  describe(`${name}: storing`, () => describeStoring(newStore))
  describe(`${name}: ranking`, () => describeRanking(newStore))
  describe(`${name}: filters`, () => describeFilters(newStore))
}

function describeStoring(newStore: StoreFactory): void {
  const created = async (chunks: IndexedChunk[]): Promise<VectorStore> => {
    const store = newStore()()
    await store.create(manifest)
    await store.add(chunks)
    return store
  }

  it('keeps the first manifest until it is dropped, and then starts empty', async () => {
    const store = newStore()()
    await store.drop()
    expect(await store.manifest()).toBeUndefined()
    await Promise.all([store.create(manifest), store.create(manifest)])
    await store.create({ analysis: 9, embedding: null })
    await store.add([chunk('a')])
    expect(await store.manifest()).toEqual(manifest)

    await store.drop()
    expect(await store.manifest()).toBeUndefined()
    await store.create({ analysis: 1, embedding: null })
    await store.add([chunk('b', { embedding: undefined })])
    expect(await idsIn(store)).toEqual(['b'])
  })

  it('returns a node exactly, and replaces it by id', async () => {
    const metadata = { 'a.b "c"': [1, 2.5, null], nested: { ok: true }, 名前: '予算 😀' }
    const node = { id_: "it's/any id", text: "nul \0, quote ', 😀", metadata, sourceId: 'x' }
    const store = await created([chunk(node.id_)])
    await store.add([chunk(node.id_, { node })])
    const query = { embedding: Float32Array.of(0.6, 0.8), partitions: ['shared'], limit: 5 }
    expect(await store.search(query)).toEqual([{ node, score: expect.closeTo(0.6, 4) }])
  })

  it('lists the ends of whole and unfinished revisions', async () => {
    const store = await created([
      ...chunksOf('old', 3),
      ...chunksOf('new', 3).slice(0, 2),
      chunk('a'),
    ])
    const ends = await store.ends(['book', 'absent'])
    const marks = ends.map((end) => `${end.revision} ${end.position} ${end.isLast}`)
    expect(marks.sort()).toEqual(['new 0 false', 'old 0 false', 'old 2 true'])
    expect(await store.ends()).toHaveLength(4)
  })

  it('lists and removes more revisions than fit in one request', async () => {
    const ids = Array.from({ length: 1100 }, (_, index) => `c${index}`)
    const store = await created(ids.map((id) => chunk(id)))
    expect(await store.ends()).toHaveLength(1100)
    expect(await store.ends(ids)).toHaveLength(1100)
    await store.remove(ids.slice(1))
    expect(await idsIn(store)).toEqual(['c0'])
  })

  it('reads part of a revision in order, and removes all of it', async () => {
    const store = await created([...chunksOf('long', 600), chunk('a')])
    const part = await store.read('long', 10, 30)
    expect(part.map(({ position }) => position)).toEqual([...Array(30).keys()].slice(10))
    expect(part[0]).toMatchObject({ source: 'book', partition: 'shared', node: { id_: 'long-10' } })
    await store.remove(['long', 'absent'])
    expect(await idsIn(store)).toEqual(['a'])
  })

  it('searches only the partitions that it is given', async () => {
    const store = await created([
      chunk('a'),
      chunk('b', { partition: 'x' }),
      chunk('c', { partition: 'y' }),
    ])
    expect(await idsIn(store, ['shared', 'x'])).toEqual(['a', 'b'])
    const { keywords, embedding } = chunk('')
    for (const query of [{ embedding }, { embedding, keywords }]) {
      const hits = await store.search({ ...query, partitions: ['y'], limit: 5 })
      expect(hits.map(({ node }) => node.id_)).toEqual(['c'])
      expect(await store.search({ ...query, partitions: ['z'], limit: 5 })).toEqual([])
    }
  })

  it('shows one connection the writes of another', async () => {
    const connect = newStore()
    const [reader, writer] = [connect(), connect()]
    await writer.create(manifest)
    await writer.add([chunk('a')])
    expect(await reader.manifest()).toEqual(manifest)
    expect(await idsIn(reader)).toEqual(['a'])
    await writer.add([chunk('b')])
    await writer.remove(['a'])
    expect(await idsIn(reader)).toEqual(['b'])
  })
}

function describeRanking(newStore: StoreFactory): void {
  const words = 'car doctor river stone music garden winter bread engine harbour letter'.split(' ')
  const documents = Array.from({ length: 300 }, (_, number) => {
    const picks = words.filter((_, place) => ((number + 1) * 37) & (1 << place))
    const text = `${picks.join(' ')} ${'filler '.repeat(number % 23)}part${number}`
    return new Document({ id_: `d${number}`, text })
  })
  const indexed = (vectorStore: VectorStore, count?: number): Promise<VectorStoreIndex> =>
    VectorStoreIndex.fromDocuments(documents.slice(0, count), {
      vectorStore,
      embedModel: new WordEmbedding(),
    })

  it('scores as the embedded store does, in every mode', async () => {
    // Few enough for all to be candidates, since stores may cut a tie in different places.
    const indexes = [await indexed(newStore()(), 90), await indexed(new EmbeddedVectorStore(), 90)]
    for (const mode of ['keyword', 'dense', 'hybrid'] as const) {
      for (const query of ['stone bread engines', 'part7 winter', 'physician', '?!']) {
        const [actual = [], expected = []] = await Promise.all(
          indexes.map((index) => index.asRetriever({ mode, similarityTopK: 90 }).retrieve(query)),
        )
        expect(Object.fromEntries(actual.map(({ node, score }) => [node.id_, score]))).toEqual(
          Object.fromEntries(
            expected.map(({ node, score }) => [node.id_, expect.closeTo(score, 2)]),
          ),
        )
        const scores = actual.map(({ score }) => score)
        expect(scores).toEqual(scores.toSorted((a, b) => b - a))
      }
    }
  })

  it('finds by meaning what shares no word, and puts a lone exact match first', async () => {
    const index = await indexed(newStore()())
    expect(await find(index, 'automobile', { mode: 'keyword' })).toEqual([])
    const hits = await index.asRetriever().retrieve('automobile')
    expect(hits[0]?.node.text).toContain('car')
    expect(await find(index, 'automobile part275', { similarityTopK: 1 })).toEqual(['d275'])
  })
}

function describeFilters(newStore: StoreFactory): void {
  const metadata: Record<string, Metadata> = {
    a: { kind: 'memo', year: 2020, price: 2.5, tags: ['x', 'y'], day: '2024-01-31', open: true },
    b: {
      kind: 'Memo',
      year: 2023,
      price: 10,
      tags: ['y'],
      day: new Date('2024-02-01T09:00:00Z'),
      open: false,
    },
    c: { kind: 7, tags: [], 'odd key."x"': 'yes', title: 'Annual Réport', owner: { team: 'ops' } },
  }
  const cases: [MetadataFilter, string][] = [
    [{ key: 'kind', value: 'memo' }, 'a'],
    [{ key: 'kind', value: 7, operator: '==' }, 'c'],
    [{ key: 'kind', value: '7' }, ''],
    [{ key: 'price', value: 2.5 }, 'a'],
    [{ key: 'open', value: false }, 'b'],
    [{ key: 'year', value: 2020, operator: '!=' }, 'bc'],
    [{ key: 'year', value: 2020, operator: '>' }, 'b'],
    [{ key: 'year', value: 2020, operator: '>=' }, 'ab'],
    [{ key: 'price', value: 10, operator: '<' }, 'a'],
    [{ key: 'price', value: 10, operator: '<=' }, 'ab'],
    [{ key: 'day', value: '2024-02-01', operator: '>=' }, 'b'],
    [{ key: 'kind', value: ['memo', 7], operator: 'in' }, 'ac'],
    [{ key: 'kind', value: [], operator: 'in' }, ''],
    [{ key: 'kind', value: ['memo'], operator: 'nin' }, 'bc'],
    [{ key: 'kind', value: [], operator: 'nin' }, 'abc'],
    [{ key: 'tags', value: 'y', operator: 'contains' }, 'ab'],
    [{ key: 'tags', value: ['x', 'z'], operator: 'any' }, 'a'],
    [{ key: 'tags', value: ['x', 'y'], operator: 'all' }, 'a'],
    [{ key: 'tags', operator: 'is_empty' }, 'c'],
    [{ key: 'title', value: 'report', operator: 'text_match' }, 'c'],
    [{ key: 'odd key."x"', value: 'yes' }, 'c'],
    [{ key: 'owner.team', value: 'ops' }, 'c'],
    [{ key: 'absent', value: 1, operator: '>' }, ''],
  ]
  const indexed = (extra: Document[] = []): Promise<VectorStoreIndex> => {
    const documents = Object.entries(metadata).map(
      ([id_, metadata]) => new Document({ id_, text: 'apple', metadata }),
    )
    const options = { vectorStore: newStore()(), embedModel: new WordEmbedding() }
    return VectorStoreIndex.fromDocuments([...extra, ...documents], options)
  }

  it.each(['keyword', 'dense', 'hybrid'] as const)(
    'applies each operator in %s mode',
    async (mode) => {
      const index = await indexed()
      for (const [filter, expected] of cases) {
        const ids = await find(index, 'apple', { mode, filters: { filters: [filter] } })
        expect(ids.sort().join(''), JSON.stringify(filter)).toBe(expected)
      }
    },
  )

  it('joins filters, and applies them before it picks the best', async () => {
    const index = await indexed(Array.from({ length: 250 }, () => new Document({ text: 'apple' })))
    const filters = [
      { key: 'tags', value: 'y' },
      { key: 'year', value: 2023 },
    ]
    expect(await find(index, 'apple', { filters: { filters } })).toEqual(['b'])
    const either = await find(index, 'apple', { filters: { filters, condition: 'or' } })
    expect(either.sort()).toEqual(['a', 'b'])
  })
}
