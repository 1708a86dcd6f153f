import { expect, it } from 'vitest'
import { Access, type AccessRule, admits } from './access.ts'
import type { User } from './caller.ts'

const ann = { id: 'ann', groups: ['hr'] }

it('admits by group, or by a function that gives true', () => {
  expect(admits(['it', 'hr'], ann)).toBe(true)
  expect(admits(({ id }) => id === 'ann', ann)).toBe(true)
  expect(admits(['HR', 'h'], ann)).toBe(false)
  expect(admits(['hr'], { id: 'bob', groups: 'hr' } as unknown as User)).toBe(false)
  expect(admits(() => true, null)).toBe(false)
})

it.each([
  ['throws', () => JSON.parse('')],
  ['is async', async () => true],
  ['rejects', () => Promise.reject(new Error('Down'))],
  ['gives an empty list', () => []],
  ['gives the -1 of a search', () => -1],
])('denies by a rule that %s', (_, rule) => {
  expect(admits(rule as AccessRule, ann)).toBe(false)
})

it('has no admin, and no closed workflow, without a rule', () => {
  expect(new Access().isAdmin(ann)).toBe(false)
  expect(new Access({ workflows: { payroll: [] } }).mayUse(null, 'constructor')).toBe(true)
})
