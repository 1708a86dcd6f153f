import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { temporaryFolder } from '../../test/temporary-folder.ts'
import { megabyte } from './file-limits.ts'
import type { Misbehaviour } from './fixtures/misbehaving-worker.ts'
import { WorkerPool } from './worker-pool.ts'

function startPool(idleMs?: number) {
  const pool = new WorkerPool<Misbehaviour, number>('documents/fixtures/misbehaving-worker', idleMs)
  const run = (
    job: Misbehaviour,
    { parseTimeMs = 50_000, signal }: { parseTimeMs?: number; signal?: AbortSignal } = {},
  ) => pool.run(job, { limits: { parseTimeMs, parseMemoryBytes: 100 * megabyte }, signal }, Number)
  return { pool, run }
}

const { run } = startPool(60_000)

test('a thread is reused, also after a job that failed', async () => {
  const first = await run('identify')
  await expect(run('fail')).rejects.toMatchObject({
    code: 'corrupt',
    message: expect.stringContaining('bad byte'),
  })
  expect(await run('identify')).toEqual(first)
})

test('a result of several batches arrives whole and in order', async () => {
  expect(await run('count')).toEqual([...Array(1001).keys()])
})

test.each([
  ['hang', 'timeout'],
  ['crash', 'unreadable'],
  ['fillHeap', 'too-large'],
  ['fillBuffers', 'too-large'],
] as const)('a job that does %s ends as %s, and the next one runs', async (job, code) => {
  await expect(run(job, job === 'hang' ? { parseTimeMs: 200 } : {})).rejects.toMatchObject({ code })
  expect(await run('identify')).toHaveLength(1)
})

test('cancelling stops running and waiting jobs, and frees their places', async () => {
  const { pool, run } = startPool(1)
  const controller = new AbortController()
  const jobs = Promise.allSettled(
    Array.from({ length: pool.size + 2 }, () => run('hang', controller)),
  )
  const patient = run('identify')
  await new Promise(setImmediate)
  controller.abort('stop')

  for (const outcome of await jobs) expect(outcome).toEqual({ status: 'rejected', reason: 'stop' })
  expect(await patient).toHaveLength(1)
  await expect.poll(() => pool.threadCount).toBe(0)
})

test('a script ends by itself once it has read its files', async () => {
  const script = `
    import { SimpleDirectoryReader } from ${JSON.stringify(new URL('./index.ts', import.meta.url))}
    const [document] = await new SimpleDirectoryReader().loadData(process.argv[1])
    console.log(document.text, process.getActiveResourcesInfo().includes('Timeout'))`
  const folder = temporaryFolder({ 'a.txt': 'done' })
  const args = ['--import', 'tsx', '--input-type=module', '--eval', script, folder]
  expect(
    (
      await promisify(execFile)(process.execPath, args, {
        env: { PATH: process.env.PATH, NODE_ENV: 'test' },
      })
    ).stdout,
  ).toBe('done false\n')
})
