import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { temporaryFolder } from '../../../../test/temporary-folder.ts'
import { Sqlite } from '../../../core/sqlite.ts'
import { describeStore } from '../../../testing/describe-store.ts'
import { toCondition } from '../condition.ts'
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

/** More than the store would score exactly. */
const manyRows = 4500

/** Unit vectors that share one large number, which leaves rounding the least room for the others. */
function waveOf(seed: number, width: number, spread = 1): Float32Array {
  const values = Array.from({ length: width }, (_, at) =>
    at ? Math.cos(at) + spread * Math.sin(seed * at * at + seed) : -5,
  )
  const length = Math.hypot(...values)
  return Float32Array.from(values, (value) => value / length)
}

it.each([
  { kind: 'short vectors', width: 5, spread: 1 },
  { kind: 'long vectors', width: 200, spread: 1 },
  { kind: 'vectors that are closer than rounding can tell', width: 40, spread: 0.02 },
])('gives simultaneous searches of many $kind their exact best', async ({ width, spread }) => {
  const keywords = { indices: new Uint32Array(), values: new Float32Array() }
  const chunks = Array.from({ length: manyRows }, (_, position) => ({
    ...{ source: 'a', revision: 'a', isLast: false, position, keywords },
    partition: position < 1100 ? 'private' : 'shared',
    embedding: waveOf(position + 1, width, spread),
    node: { id_: `${position}`, metadata: { group: position % 700 } },
  }))
  const store = new EmbeddedVectorStore()
  await store.create({ analysis: 1, embedding: { model: 'waves', dimensions: width } })
  await store.add(chunks.map((chunk) => ({ ...chunk, revision: `${chunk.position % 9}` })))
  await store.remove(['0'])

  const expectExact = async (seed: number, group?: number): Promise<void> => {
    const embedding = waveOf(seed, width, spread)
    const filters = group === undefined ? [] : [{ key: 'group', value: group }]
    const condition = toCondition({ filters })
    const hits = await store.search({ embedding, condition, partitions: ['shared'], limit: 10 })
    const cosines = chunks
      .filter(({ partition, position }) => partition === 'shared' && position % 9 !== 0)
      .filter(({ node }) => group === undefined || node.metadata.group === group)
      .map((chunk) => chunk.embedding.reduce((sum, value, at) => sum + value * embedding[at]!, 0))
    const best = cosines.sort((a, b) => b - a).slice(0, 10)
    expect(hits.map(({ score }) => score)).toEqual(best.map(Math.fround))
  }
  await Promise.all([expectExact(0.5), expectExact(7), expectExact(manyRows), expectExact(3, 12)])
})
