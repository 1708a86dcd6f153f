import { expect, it } from 'vitest'
import { type CanvasAction, type CanvasState, reduceCanvas } from './canvas-state.ts'

const after = (...actions: CanvasAction[]): CanvasState => actions.reduce(reduceCanvas, {})
const version = (id: string) => ({ id, key: 'document:Plan' })
const arrive = (id: string, turn: string, mayOpen = true): CanvasAction => ({
  type: 'arrive',
  selection: version(id),
  turn,
  mayOpen,
})
const openSource: CanvasAction = { type: 'open-source', source: { id: 'node' }, from: null }

it('opens for a new artifact without asking for the focus', () => {
  expect(after(arrive('a', 'turn 1'))).toEqual({ selection: version('a') })
})

it('stays closed for the rest of a turn, but not for the next', () => {
  const closed: CanvasAction[] = [arrive('a', 'turn 1'), { type: 'close', turn: 'turn 1' }]
  expect(after(...closed, arrive('b', 'turn 1')).selection).toBeUndefined()
  expect(after(...closed, arrive('b', 'turn 2')).selection?.id).toBe('b')
})

it('follows new versions on a narrow screen only once it is open', () => {
  expect(after(arrive('b', 'turn 1', false)).selection).toBeUndefined()
  const select: CanvasAction = { type: 'select', selection: version('a') }
  expect(after(select, arrive('b', 'turn 1', false)).selection?.id).toBe('b')
})

it('stays on an older version that the user chose in this turn', () => {
  const select: CanvasAction = { type: 'select', selection: version('a'), heldTurn: 'turn 1' }
  expect(after(select, arrive('c', 'turn 1')).selection?.id).toBe('a')
})

it('leaves an open source on top, and returns to the artifact beneath it', () => {
  expect(after(openSource, arrive('a', 'turn 1')).source?.id).toBe('node')
  const back = after(arrive('a', 'turn 1'), openSource, { type: 'close-source' })
  expect([back.source, back.selection?.id]).toEqual([undefined, 'a'])
})
