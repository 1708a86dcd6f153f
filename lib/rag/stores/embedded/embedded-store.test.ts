import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { temporaryFolder } from '../../../../test/temporary-folder.ts'
import { Sqlite } from '../../../core/sqlite.ts'
import { describeStore } from '../../../testing/describe-store.ts'
import { EmbeddedVectorStore } from './embedded-store.ts'
import { createKernel } from './scan-kernel.ts'

describeStore('the embedded store', () => {
  const persistDir = temporaryFolder()
  return () => new EmbeddedVectorStore({ persistDir })
})

it('refuses a newer format and leaves its file untouched', async () => {
  const persistDir = temporaryFolder()
  const file = join(persistDir, 'vectors.sqlite')
  const database = new Sqlite(file)
  database.exec('CREATE TABLE future (x); PRAGMA user_version = 99')
  database.close()
  const before = readFileSync(file)

  const store = new EmbeddedVectorStore({ persistDir })
  await expect(store.manifest()).rejects.toMatchObject({ code: 'index_too_new' })
  await expect(store.drop()).rejects.toMatchObject({ code: 'index_too_new' })
  expect(readFileSync(file)).toEqual(before)
})

it('says what to do about a file that is not a database', async () => {
  const persistDir = temporaryFolder({ 'vectors.sqlite': 'not a database '.repeat(100) })
  await expect(new EmbeddedVectorStore({ persistDir }).manifest()).rejects.toThrow(
    /vectors\.sqlite.*Delete its folder/,
  )
})

it('has vector instructions on this machine', () => {
  expect(createKernel()).toBeDefined()
})

it.each([5, 200])(
  'gives simultaneous scans of many vectors of %i numbers their exact best',
  async (width) => {
    // One large component, as some models have, leaves rounding the least room for the others.
    const vectorOf = (seed: number): Float32Array => {
      const values = Array.from({ length: width }, (_, at) =>
        at ? Math.sin(seed * at * at + seed) : -5,
      )
      const length = Math.hypot(...values)
      return Float32Array.from(values, (value) => value / length)
    }
    const vectors = Array.from({ length: 4500 }, (_, row) => vectorOf(row + 1))
    const keywords = { indices: new Uint32Array(), values: new Float32Array() }
    const store = new EmbeddedVectorStore()
    await store.create({ analysis: 1, embedding: { model: 'waves', dimensions: width } })
    const mark = { source: 'a', revision: 'a', isLast: false, partition: 'shared', keywords }
    await store.add(
      vectors.map((embedding, position) => ({
        ...mark,
        position,
        embedding,
        node: { id_: `${position}` },
      })),
    )

    const queries = [0.5, 7.25, 4500].map(vectorOf)
    const results = await Promise.all(
      queries.map((embedding) => store.search({ embedding, partitions: ['shared'], limit: 10 })),
    )
    for (const [index, query] of queries.entries()) {
      const cosines = vectors.map((vector) =>
        vector.reduce((sum, value, at) => sum + value * query[at]!, 0),
      )
      const best = cosines.sort((a, b) => b - a).slice(0, 10)
      expect(results[index]?.map(({ score }) => score)).toEqual(best.map(Math.fround))
    }
  },
)
