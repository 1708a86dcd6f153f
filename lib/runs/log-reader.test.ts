import { setImmediate } from 'node:timers/promises'
import { expect, it, onTestFinished } from 'vitest'
import { openStore } from '../db/chat-store.ts'
import type { LogPage } from '../db/log-table.ts'
import { LiveLog } from './live-log.ts'
import { LogReader } from './log-reader.ts'

/** A reader that has had the frame `a`, and waits for more with a shortcut. */
async function waitingReader(takes: (page: LogPage) => boolean) {
  const store = await openStore({ inMemory: true })
  onTestFinished(() => store.close())
  const log = new LiveLog()
  const publish = (text: string, rest = {}) =>
    log.publish({ firstSeq: 1, frames: [...text], count: text.length, ...rest })
  const position = { runId: 'run', answerId: 'answer', after: 0 }
  const reader = new LogReader(store, position, { findLive: () => log, hasClosed: () => false })
  publish('a')
  await reader.next()
  const taken: string[] = []
  const next = reader.next((page) => takes(page) && taken.push(...page.frames) > 0)
  await setImmediate()
  return { publish, taken, next }
}

it('passes pages on through the shortcut, but never the last', async () => {
  const { publish, taken, next } = await waitingReader(() => true)
  publish('ab')
  publish('abc')
  publish('abcd', { ending: { status: 'completed' } })
  expect(taken).toEqual(['b', 'c'])
  expect(await next).toEqual({ firstSeq: 4, frames: ['d'], ending: { status: 'completed' } })
})

it('keeps the order once the shortcut has refused a page', async () => {
  let offers = 0
  const { publish, taken, next } = await waitingReader(() => ++offers > 1)
  publish('ab')
  publish('abc')
  expect(taken).toEqual([])
  expect(await next).toMatchObject({ firstSeq: 2, frames: ['b', 'c'] })
})

it('passes nothing on from a log that was rewritten', async () => {
  const { publish, taken, next } = await waitingReader(() => true)
  publish('xy', { firstSeq: 3 })
  expect(await next).toBeUndefined()
  expect(taken).toEqual([])
})
