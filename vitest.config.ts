import { readdirSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vitest/config'
import { BaseSequencer, type TestSpecification } from 'vitest/node'

const fromRoot = (path: string): string => fileURLToPath(new URL(path, import.meta.url))

/** `*.service.test.ts` needs a real server or model, which `.ci/run` provides. */
const serviceTests = '**/*.service.test.ts'
/** Each of these starts many processes. `.ci/run` runs them, and `npm test` stays short. */
const slowTests = [
  'lib/cli/{draw,ingest,test}.test.ts',
  'test/docs-samples.test.ts',
  'test/migration/*.test.ts',
  'test/durability/heap.test.ts',
  'test/conformance/{backup,chaos,crashes,instances}.test.ts',
]
const roots = ['app', 'components', 'lib', 'test', 'workflows']
const folders = `{${roots.join()}}`

/** What a process cannot undo: mocking a module, starting Next or tracing, and a command's loader. */
const lastingChange = /vi\.(mock|doMock)\(|new ChatServer\(|TracerProvider\(|runCommand\(/
const isolatedTests = roots
  .flatMap((root) =>
    readdirSync(fromRoot(root), { recursive: true, encoding: 'utf8' }).map((name) =>
      `${root}/${name}`.replaceAll('\\', '/'),
    ),
  )
  .filter((path) => /\.test\.tsx?$/.test(path))
  .filter((path) => lastingChange.test(readFileSync(fromRoot(path), 'utf8')))

/** These take minutes, so a late start would leave the other cores idle at the end. */
const longest = /\/(tarball|git-url|eval|create-llama|llama-cpp)\.service\.test\.ts$/

class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isLong = ({ moduleId }: TestSpecification): number => Number(longest.test(moduleId))
    return (await super.sort(files)).sort((one, other) => isLong(other) - isLong(one))
  }
}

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
    sequence: { sequencer: LongestFirst },
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: [`${folders}/**/*.test.{ts,tsx}`],
          exclude: [serviceTests, ...slowTests, ...isolatedTests],
          isolate: false,
          setupFiles: ['test/fresh-start.ts'],
          typecheck: {
            enabled: true,
            include: [`${folders}/**/*.test-d.ts`],
            tsconfig: 'test/tsconfig.types.json',
          },
        },
      },
      {
        extends: true,
        test: { name: 'isolated', include: isolatedTests, exclude: [serviceTests, ...slowTests] },
      },
      {
        extends: true,
        test: {
          name: 'postgres',
          include: ['test/conformance/*.test.ts'],
          setupFiles: ['test/postgres-per-test.ts'],
        },
      },
      { extends: true, test: { name: 'slow', include: slowTests, exclude: [serviceTests] } },
      { extends: true, test: { name: 'services', include: [`${folders}/${serviceTests}`] } },
    ],
  },
})
