import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { temporaryFolder } from '../../../../test/temporary-folder.ts'
import { Sqlite } from '../../../core/sqlite.ts'
import { describeStore } from '../../../testing/describe-store.ts'
import { EmbeddedVectorStore } from './embedded-store.ts'
import { scan } from './scan.ts'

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

it('answers simultaneous large scans, each with its own result, while the event loop turns', async () => {
  const [rows, width] = [2501, 1000]
  const matrix = new Float32Array(new SharedArrayBuffer(rows * width * 4))
  for (let row = 0; row < rows; row++) matrix[row * width] = row
  const scanTimes = (factor: number): Promise<Float32Array> =>
    scan({ matrices: [matrix, matrix], query: new Float32Array(width).fill(factor) })

  let hasTurned = false
  setImmediate(() => (hasTurned = true))
  const [doubled, tripled] = await Promise.all([scanTimes(2), scanTimes(3)])
  expect(hasTurned).toBe(true)
  expect([...doubled]).toEqual(Array.from({ length: 2 * rows }, (_, row) => 2 * (row % rows)))
  expect(tripled.at(-1)).toBe(7500)
})
