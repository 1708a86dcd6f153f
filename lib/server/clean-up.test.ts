import { expect, it } from 'vitest'
import { cleanUp } from './clean-up.ts'

it('closes in reverse, and goes on after a failure, which it then reports', async () => {
  const closed: string[] = []
  const closing = cleanUp([
    () => closed.push('port'),
    () => Promise.reject(new Error('The store is gone')),
    () => closed.push('runs'),
  ])
  await expect(closing).rejects.toThrow('The store is gone')
  expect(closed).toEqual(['runs', 'port'])
})
