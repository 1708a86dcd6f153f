import { setImmediate as settled } from 'node:timers/promises'
import { expect, it } from 'vitest'
import { UploadQueue } from './upload-queue.ts'

function start(...paths: string[]) {
  const sent: { path: string; signal: AbortSignal; end(error?: Error): Promise<void> }[] = []
  const queue = new UploadQueue(
    ({ path }, signal) =>
      new Promise((resolve, reject) => {
        signal.onabort = () => reject(signal.reason)
        sent.push({ path, signal, end: (error) => settled(error ? reject(error) : resolve()) })
      }),
  )
  const add = (...paths: string[]) =>
    queue.add(paths.map((path) => ({ path, file: new File(['x'], path) })))
  add(...paths)
  const states = () => queue.getUploads().map(({ path, state }) => `${path} ${state}`)
  return { queue, sent, add, states }
}

it('sends three at a time, goes on after a failure, and tries only that again', async () => {
  const { queue, sent, states } = start('a', 'b', 'c', 'd')
  expect(states()).toEqual(['a sending', 'b sending', 'c sending', 'd waiting'])
  await sent[0]!.end(new Error('Too large'))
  for (const each of sent.slice(1)) await each.end()
  expect(states()).toEqual(['a failed', 'b done', 'c done', 'd done'])
  expect(queue.getUploads()[0]?.problem).toBe('Too large')
  queue.retry()
  expect(states()).toEqual(['a sending'])
})

it('stops sending a file when another takes its path', async () => {
  const { sent, add, states } = start('a')
  add('a')
  await settled()
  expect(sent.map(({ signal }) => signal.aborted)).toEqual([true, false])
  expect(states()).toEqual(['a sending'])
})

it('sends nothing more once cancelled', async () => {
  const { queue, sent, states } = start('a', 'b', 'c', 'd', 'e')
  await sent[0]!.end()
  queue.cancel()
  await settled()
  expect(sent.map(({ signal }) => signal.aborted)).toEqual([false, true, true, true])
  expect(states()).toEqual(['a done'])
})
