import fc from 'fast-check'
import { expect, it } from 'vitest'
import type { Json } from '../core/json.ts'
import { CheckpointPacker, unpackCheckpoint } from './checkpoint-packer.ts'

function store(values: Map<string, string>, packer: CheckpointPacker, checkpoint: Json) {
  const { text, changes } = packer.pack(checkpoint)
  for (const [name, value] of changes) {
    if (value === null) values.delete(name)
    else values.set(name, value)
  }
  return { text, written: text.length + [...changes.values()].join('').length }
}

it('gives back every checkpoint of a series, across restarts', () => {
  const item = fc.oneof(
    fc.jsonValue({ maxDepth: 3 }),
    fc.constantFrom([2, 0], [1, []], 'x'.repeat(1100)),
  )
  const series = fc.array(fc.tuple(fc.array(item, { maxLength: 300, size: 'max' }), fc.boolean()), {
    maxLength: 4,
  })
  const property = fc.property(series, (checkpoints) => {
    const values = new Map<string, string>()
    let packer = new CheckpointPacker(values)
    for (const [list, restart] of checkpoints) {
      if (restart) packer = new CheckpointPacker(values)
      const { text } = store(values, packer, { list } as Json)
      expect(JSON.stringify(unpackCheckpoint(text, values))).toBe(JSON.stringify({ list }))
    }
  })
  fc.assert(property, { seed: 1, numRuns: 30 })
})

it('does not write unchanged history again, and drops what is no longer used', () => {
  const values = new Map<string, string>()
  const packer = new CheckpointPacker(values)
  const history = Array.from({ length: 5000 }, (_, n) => ({
    role: 'user',
    content: `message ${n}`,
  }))
  const first = store(values, packer, { history })
  const second = store(values, packer, { history: [...history, { role: 'user', content: 'new' }] })
  expect(second.written).toBeLessThan(first.written / 20)
  store(values, packer, {})
  expect(values.size).toBe(0)
})

it('sees a change that was made in place, and a value that has only moved', () => {
  const values = new Map<string, string>()
  const packer = new CheckpointPacker(values)
  const [long, other] = ['a'.repeat(20_000), 'b'.repeat(20_000)]
  const state: { list: Json[]; named: Json } = { list: [long, { deep: [1] }], named: { 0: long } }
  const changes = [
    () => (state.list[1] = { deep: [2] }),
    () => (state.list[1] = { other: [2] }),
    () => (state.named = [long]),
    () => state.list.unshift(other),
    () => (state.list = [null]),
    () => (state.named = null),
    () => (state.named = long),
  ]
  store(values, packer, state)
  const written = changes.map((change) => {
    change()
    const { text, written } = store(values, packer, state)
    expect(unpackCheckpoint(text, values)).toEqual(state)
    return written > 20_000
  })
  expect(written).toEqual([false, false, false, true, false, false, true])
})
