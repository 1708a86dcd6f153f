import assert from 'node:assert/strict'
import type { IndexedChunk, Manifest, VectorStore } from '../../rag/stores/vector-store.ts'
import type { Checks } from './check.ts'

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

async function filled(store: VectorStore, chunks: IndexedChunk[]): Promise<VectorStore> {
  await store.create(manifest)
  await store.add(chunks)
  return store
}

/** Without the keys that have no value. */
const plain = (value: unknown): unknown => JSON.parse(JSON.stringify(value))

export const storingChecks: Checks = {
  async 'keeps the first manifest until it is dropped, and then starts empty'(connect) {
    const store = connect()
    await store.drop()
    assert.equal(await store.manifest(), undefined)
    await Promise.all([store.create(manifest), store.create(manifest)])
    await store.create({ analysis: 9, embedding: null })
    await store.add([chunk('a')])
    assert.deepEqual(plain(await store.manifest()), manifest)

    await store.drop()
    assert.equal(await store.manifest(), undefined)
    await store.create({ analysis: 1, embedding: null })
    await store.add([chunk('b', { embedding: undefined })])
    assert.deepEqual(await idsIn(store), ['b'])
    assert.equal((await store.read('b', 0, 1, { embeddings: true })).length, 1)
  },

  async 'returns a node exactly, and replaces it by id'(connect) {
    const metadata = { 'a.b "c"': [1, 2.5, null], nested: { ok: true }, 名前: '予算 😀' }
    const node = { id_: "it's/any id", text: "nul \0, quote ', 😀", metadata, sourceId: 'x' }
    const store = await filled(connect(), [chunk(node.id_)])
    await store.add([chunk(node.id_, { node })])
    const hits = await store.search({
      embedding: Float32Array.of(0.6, 0.8),
      partitions: ['shared'],
      limit: 5,
    })
    assert.deepEqual(plain(hits.map((hit) => [hit.node, hit.score.toFixed(4)])), [[node, '0.6000']])
  },

  async 'lists the ends of whole and unfinished revisions'(connect) {
    const store = await filled(connect(), [
      ...chunksOf('old', 3),
      ...chunksOf('new', 3).slice(0, 2),
      chunk('a'),
    ])
    const ends = await store.ends(['book', 'absent'])
    const marks = ends.map((end) => `${end.revision} ${end.position} ${end.isLast}`)
    assert.deepEqual(marks.sort(), ['new 0 false', 'old 0 false', 'old 2 true'])
    assert.equal((await store.ends()).length, 4)
  },

  async 'lists and removes more revisions than fit in one request'(connect) {
    const ids = Array.from({ length: 1100 }, (_, index) => `c${index}`)
    const store = await filled(
      connect(),
      ids.map((id) => chunk(id)),
    )
    assert.equal((await store.ends()).length, 1100)
    assert.equal((await store.ends(ids)).length, 1100)
    await store.remove(ids.slice(1))
    assert.deepEqual(await idsIn(store), ['c0'])
  },

  async 'reads part of a revision in order, and removes all of it'(connect) {
    const store = await filled(connect(), [...chunksOf('long', 600), chunk('a')])
    const part = await store.read('long', 10, 30)
    assert.deepEqual(
      part.map(({ position }) => position),
      [...Array(30).keys()].slice(10),
    )
    const [first] = part
    assert.deepEqual(
      [first?.source, first?.partition, first?.node.id_],
      ['book', 'shared', 'long-10'],
    )
    await store.remove(['long', 'absent'])
    assert.deepEqual(await idsIn(store), ['a'])
  },

  async 'searches only the partitions that it is given'(connect) {
    const store = await filled(connect(), [
      chunk('a'),
      chunk('b', { partition: 'x' }),
      chunk('c', { partition: 'y' }),
    ])
    assert.deepEqual(await idsIn(store, ['shared', 'x']), ['a', 'b'])
    const { keywords, embedding } = chunk('')
    for (const query of [{ embedding }, { embedding, keywords }]) {
      const hits = await store.search({ ...query, partitions: ['y'], limit: 5 })
      assert.deepEqual(
        hits.map(({ node }) => node.id_),
        ['c'],
      )
      assert.deepEqual(await store.search({ ...query, partitions: ['z'], limit: 5 }), [])
    }
  },

  async 'shows one connection the writes of another'(connect) {
    const [reader, writer] = [connect(), connect()]
    await filled(writer, [chunk('a')])
    assert.deepEqual(plain(await reader.manifest()), manifest)
    assert.deepEqual(await idsIn(reader), ['a'])
    await writer.add([chunk('b')])
    await writer.remove(['a'])
    assert.deepEqual(await idsIn(reader), ['b'])
  },

  async 'gives back embeddings, if it has setManifest and so can be upgraded'(connect) {
    const store = await filled(connect(), [chunk('a', { embedding: Float32Array.of(0.6, 0.8) })])
    if (!store.setManifest) return
    const changed = { ...manifest, analysis: 2, id: 'an id' }
    await store.setManifest(changed)
    assert.deepEqual(plain(await connect().manifest()), changed)
    const [stored] = await store.read('a', 0, 1, { embeddings: true })
    assert.deepEqual(
      Array.from(stored?.embedding ?? [], (value) => value.toFixed(4)),
      ['0.6000', '0.8000'],
    )
  },
}
