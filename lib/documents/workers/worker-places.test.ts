import { expect, test } from 'vitest'
import { Places } from './worker-places.ts'

test('someone who needs many places is not passed, until they stop waiting', async () => {
  const places = new Places(10)
  await places.take(6)
  const leave = new AbortController()
  const many = places.take(8, leave.signal)
  expect([places.tryTake(2), places.tryTake(0)]).toEqual([false, true])

  const few = places.take(4)
  leave.abort('gone')
  await expect(many).rejects.toBe('gone')
  await few
  expect(places.tryTake(1)).toBe(false)
})
