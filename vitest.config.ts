import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vitest/config'

const fromRoot = (path: string): string => fileURLToPath(new URL(path, import.meta.url))

/** `*.service.test.ts` needs a real server or model, which `.ci/run` provides. */
const serviceTests = '**/*.service.test.ts'
/** Each of these starts many processes. `.ci/run` runs them, and `npm test` stays short. */
const slowTests = [
  'test/docs-samples.test.ts',
  'test/migration/*.test.ts',
  'test/durability/heap.test.ts',
  'test/conformance/{chaos,crashes}.test.ts',
]
const folders = '{app,components,lib,test,workflows}'

export default defineConfig({
  resolve: {
    alias: [
      { find: /^flowhost$/, replacement: fromRoot('lib/index.ts') },
      { find: /^flowhost\/workflows$/, replacement: fromRoot('workflows/index.ts') },
      { find: /^flowhost\/(\w+)$/, replacement: fromRoot('lib/$1/index.ts') },
      { find: /^@\//, replacement: fromRoot('./') },
    ],
  },
  test: {
    testTimeout: 60_000,
    maxWorkers: '100%',
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
    setupFiles: ['test/clean-environment.ts'],
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: [`${folders}/**/*.test.{ts,tsx}`],
          exclude: [serviceTests, ...slowTests],
          typecheck: {
            enabled: true,
            include: [`${folders}/**/*.test-d.ts`],
            tsconfig: 'test/tsconfig.types.json',
          },
        },
      },
      {
        extends: true,
        test: {
          name: 'postgres',
          include: ['test/conformance/*.test.ts'],
          setupFiles: ['test/postgres-per-test.ts'],
        },
      },
      { extends: true, test: { name: 'slow', include: slowTests } },
      { extends: true, test: { name: 'services', include: [`${folders}/${serviceTests}`] } },
    ],
  },
})
