import { createRequire } from 'node:module'
import type { VectorStore } from '../rag/stores/vector-store.ts'
import { filterChecks } from './store-checks/filters.ts'
import { rankingChecks } from './store-checks/ranking.ts'
import { storingChecks } from './store-checks/storing.ts'

/** Called once in each test. The function that it returns connects to that test's empty store. */
export type StoreFactory = () => () => VectorStore

/** As Vitest, Jest, Mocha and `node:test` export them. */
export interface TestRunner {
  describe(name: string, body: () => void): unknown
  it(name: string, body: () => Promise<void>): unknown
}

/** Declares tests of what every `VectorStore` must do, by default in the runner that is running. */
export function describeStore(
  name: string,
  newStore: StoreFactory,
  { describe, it }: TestRunner = currentRunner(),
): void {
  const groups = { storing: storingChecks, ranking: rankingChecks, filters: filterChecks }
  for (const [group, checks] of Object.entries(groups)) {
    describe(`${name}: ${group}`, () => {
      for (const [title, check] of Object.entries(checks)) it(title, () => check(newStore()))
    })
  }
}

function currentRunner(): TestRunner {
  // Vitest has no globals by default, but keeps its exports here for tests inside source files.
  const { describe, it }: Partial<TestRunner> =
    Reflect.get(globalThis, '__vitest_index__') ?? globalThis
  return describe && it ? { describe, it } : createRequire(import.meta.url)('node:test')
}
