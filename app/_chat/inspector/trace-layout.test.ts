import { expect, test } from 'vitest'
import type { TraceEntry } from '../../../lib/protocol/api.ts'
import { layOutTrace } from './trace-layout.ts'

function step(name: string, startedAt: number, durationMs: number): TraceEntry {
  return { kind: 'step', status: 'success', name, startedAt, durationMs }
}

test('puts a step before what it called, and leaves out the wait for a person', () => {
  const trace = [step('model', 1000, 40), step('ask', 1000, 50), step('save', 90_000, 10)]
  const { rows, totalMs } = layOutTrace(trace)
  expect(rows.map(({ name, offsetMs }) => [name, offsetMs])).toEqual([
    ['ask', 0],
    ['model', 0],
    ['save', 50],
  ])
  expect(totalMs).toBe(60)
})

test('puts the calls of parallel steps under the step that made them', () => {
  const call = (name: string, parentId: string, startedAt: number): TraceEntry => ({
    ...step(name, startedAt, 5),
    kind: 'tool',
    id: name,
    parentId,
  })
  const steps = ['a', 'b'].map((id, index) => ({ ...step(id, index, 50), id }))
  const { rows } = layOutTrace([
    call('of b', 'b', 10),
    call('of a', 'a', 20),
    call('orphan', 'gone', 60),
    ...steps,
  ])
  expect(rows.map(({ name, depth }) => `${depth} ${name}`)).toEqual([
    '0 a',
    '1 of a',
    '0 b',
    '1 of b',
    '0 orphan',
  ])
})
