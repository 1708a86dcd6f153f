import { expect, it, vi } from 'vitest'
import { withLazyField } from './lazy-field.ts'

it('makes each value once, when it is first read', () => {
  const make = vi.fn(() => ['made'])
  const [first, second] = [withLazyField({}, 'list', make), withLazyField({}, 'list', () => [])]
  expect(make).not.toHaveBeenCalled()
  expect(first.list).toBe(first.list)
  expect([first.list, second.list]).toEqual([['made'], []])
  expect(make).toHaveBeenCalledOnce()
})

it('acts as a plain field when it is assigned, copied, wrapped or frozen', () => {
  const body = () => withLazyField({ id: 1 }, 'list', () => ['made'])
  const plain = { id: 1, list: ['made'] }
  expect(Object.assign(body(), { list: [] }).list).toEqual([])
  expect([{ ...body() }, structuredClone(body()), Object.freeze(body())]).toStrictEqual([
    plain,
    plain,
    plain,
  ])
  expect([new Proxy(body(), {}).list, Object.create(body()).list]).toEqual([['made'], ['made']])
})
