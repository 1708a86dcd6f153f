import { afterEach, beforeEach, expect, it, vi } from 'vitest'
import { gatherPieces } from './gather-pieces.ts'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.runAllTimers().useRealTimers())

/** A response whose first pieces have come already. */
function underWay() {
  const reader = { told: [] as string[], hasRoom: true }
  const handler = gatherPieces({
    onData: (piece) => (reader.told.push(String(piece)), reader.hasRoom),
    onComplete: () => void reader.told.push('end'),
    onError: () => void reader.told.push('error'),
  })
  const send = (...texts: string[]) => texts.map((text) => handler.onData!(Buffer.from(text)))
  send(...'x'.repeat(20))
  expect(reader.told.splice(0)).toHaveLength(20)
  return { reader, handler, send }
}

it('passes later pieces on together, and the last ones without a wait', () => {
  const { reader, handler, send } = underWay()
  send('a', 'b')
  expect(reader.told).toEqual([])
  vi.runAllTimers()
  send('c', 'd')
  handler.onComplete!([])
  expect(reader.told).toEqual(['ab', 'cd', 'end'])
})

it('lets what came before an error be read first', () => {
  const { reader, handler, send } = underWay()
  send('[DONE]')
  handler.onError!(new Error('reset'))
  expect(reader.told).toEqual(['[DONE]'])
  vi.runAllTimers()
  expect(reader.told).toEqual(['[DONE]', 'error'])
})

it('holds little, and pauses a response that is not being read', () => {
  const { reader, send } = underWay()
  reader.hasRoom = false
  expect(send('a'.repeat(20_000), 'b')).toEqual([false, false])
  reader.hasRoom = true
  expect(send('c', 'd')).toEqual([true, true])
  expect(reader.told.slice(1)).toEqual(['b', 'c'])
})
