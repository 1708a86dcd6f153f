import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { promisify } from 'node:util'
import { expect, onTestFinished, test, vi } from 'vitest'
import { temporaryFolder } from '../../../test/temporary-folder.ts'
import { megabyte } from '../file-limits.ts'
import type { Misbehaviour } from '../fixtures/misbehaving-worker.ts'
import { type JobOptions, WorkerPool } from './worker-pool.ts'

function startPool(idleMs?: number) {
  const pool = new WorkerPool<Misbehaviour, number>('documents/fixtures/misbehaving-worker', idleMs)
  const run = (
    job: Misbehaviour,
    { parseTimeMs = 50_000, ...options }: Partial<JobOptions> & { parseTimeMs?: number } = {},
  ) =>
    pool.run(job, { limits: { parseTimeMs, parseMemoryBytes: 100 * megabyte }, ...options }, Number)
  return { pool, run }
}

const { run } = startPool(60_000)

test('a worker is reused, also after a job that failed', async () => {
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
  ['segfault', 'unreadable'],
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
    Array.from({ length: pool.size + 2 }, () => run('hang', { signal: controller.signal })),
  )
  const patient = run('identify')
  await new Promise(setImmediate)
  controller.abort('stop')

  for (const outcome of await jobs) expect(outcome).toEqual({ status: 'rejected', reason: 'stop' })
  expect(await patient).toHaveLength(1)
  await expect.poll(() => pool.workerCount).toBe(0)
})

test('warnings and progress reach the caller, whose own error ends only the job', async () => {
  const heard = []
  const hear = (news) => heard.push(news)
  await run('report', { onWarning: hear, onProgress: hear })
  expect(heard).toEqual([
    { done: 1, total: 2 },
    { code: 'odd', message: 'An odd page.' },
  ])

  const onProgress = () => {
    throw new Error('mine')
  }
  await expect(run('report', { onProgress })).rejects.toThrow('mine')
})

test('each report of progress gives a job its time again', async () => {
  await run('identify')
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  onTestFinished(() => void vi.useRealTimers())
  const onProgress = () => vi.advanceTimersByTime(900)
  expect(await run('readPages', { parseTimeMs: 1000, onProgress })).toEqual([5])
})

test('long jobs never hold up a short one, and those without a place wait their turn', async () => {
  const { pool, run } = startPool(1)
  const started = new Set()
  const controllers = Array.from({ length: pool.size + 3 }, () => new AbortController())
  const jobs = Promise.allSettled(
    controllers.map((controller) =>
      run('scanForEver', { signal: controller.signal, onProgress: () => started.add(controller) }),
    ),
  )
  const patiently = { timeout: 50_000 }

  expect(await run('identify')).toHaveLength(1)
  await expect
    .poll(() => [started.size, pool.workerCount], patiently)
    .toEqual([pool.size + 2, pool.size + 2])
  controllers.find((controller) => started.has(controller)).abort()
  await expect.poll(() => started.size, patiently).toBe(controllers.length)
  for (const controller of controllers) controller.abort()
  await jobs
})

test('large files take turns, small ones pass them, and a long job gives up its turn', async () => {
  const { pool, run } = startPool(60_000)
  const [first, second] = [new AbortController(), new AbortController()]
  const fileSize = 49 * megabyte
  const stopped = Promise.allSettled([
    run('hang', { fileSize, signal: first.signal }),
    run('scanForEver', { fileSize, signal: second.signal }),
  ])
  const last = run('identify', { fileSize })
  await new Promise(setImmediate)
  expect(pool.workerCount).toBe(1)
  expect(await run('identify', { fileSize: megabyte })).toHaveLength(1)

  first.abort()
  expect(await last).toHaveLength(1)
  second.abort()
  await stopped
})

test('a busy worker ends when its server is killed', async () => {
  const script = `
    import { WorkerPool } from ${JSON.stringify(new URL('./worker-pool.ts', import.meta.url))}
    const limits = { parseTimeMs: 60_000, parseMemoryBytes: 1e8 }
    const onProgress = ({ done: pid }) => console.log(String(pid))
    new WorkerPool('documents/fixtures/misbehaving-worker').run('scanForEver', { limits, onProgress }, Number)`
  const server = spawn(process.execPath, [
    '--import',
    'tsx',
    '--input-type=module',
    '--eval',
    script,
  ])
  const worker = Number(String(await once(server.stdout, 'data')))
  server.kill('SIGKILL')
  // Where nothing reaps orphans, as in some containers, it stays listed as a zombie.
  const isRunning = (): boolean => {
    try {
      process.kill(worker, 0)
      return (
        process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${worker}/stat`, 'utf8'))
      )
    } catch {
      return false
    }
  }
  await expect.poll(isRunning).toBe(false)
})

test('a script ends by itself once it has read its files', async () => {
  const script = `
    import { SimpleDirectoryReader } from ${JSON.stringify(new URL('../index.ts', import.meta.url))}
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
