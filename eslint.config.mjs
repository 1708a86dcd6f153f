import { readdirSync, readFileSync } from 'node:fs'
import next from 'eslint-config-next/core-web-vitals'
import nextTypeScript from 'eslint-config-next/typescript'

/** What each folder of lib/ may import, besides itself and core. docs/architecture.md says why. */
const layers = {
  core: [],
  protocol: [],
  client: ['protocol'],
  workflow: [],
  llm: [],
  tools: ['llm'],
  documents: ['llm'],
  rag: ['documents', 'llm', 'tools', 'protocol'],
  agent: ['workflow', 'llm', 'tools', 'protocol'],
  db: ['protocol'],
  runs: ['db', 'protocol', 'workflow'],
  compiler: ['llm', 'protocol'],
  chat: ['protocol', 'db', 'runs', 'agent', 'rag', 'workflow', 'llm', 'tools'],
  http: ['chat', 'protocol', 'compiler', 'rag', 'documents', 'db'],
  server: ['http', 'chat', 'protocol', 'compiler', 'runs', 'rag', 'documents', 'llm', 'tools'],
  compat: [
    'server',
    'chat',
    'compiler',
    'agent',
    'rag',
    'documents',
    'workflow',
    'llm',
    'tools',
    'protocol',
  ],
}

const layerRules = Object.entries(layers).map(([layer, allowed]) => {
  const forbidden = [...Object.keys(layers), 'cli'].filter(
    (other) => other !== layer && other !== 'core' && !allowed.includes(other),
  )
  const patterns = [
    {
      regex: `^(\\.\\./)+(${forbidden.join('|')})/`,
      message: `lib/${layer} may import only ${['core', ...allowed].join(', ')}.`,
    },
    { regex: '^flowhost(/|$)', message: 'Inside lib/, import by relative path.' },
  ]
  if (layer !== 'server') {
    patterns.push({ regex: '^next(/|$)', message: 'Only lib/server imports Next.' })
  }
  return {
    files: [`lib/${layer}/**`],
    ignores: ['**/*.test.ts', '**/*.test-d.ts', '**/fixtures/**'],
    rules: { 'no-restricted-imports': ['error', { patterns }] },
  }
})

const protocol = new URL('lib/protocol/', import.meta.url)
const schemaModules = readdirSync(protocol).filter(
  (name) =>
    name.endsWith('.ts') && /^import (?!type).*'zod'/m.test(readFileSync(new URL(name, protocol))),
)

/** One schema would add all of zod to the page, and take its first load over the budget. */
const zodInThePage = {
  group: ['zod', 'zod/*', ...schemaModules.map((name) => `**/lib/protocol/${name}`)],
  allowTypeImports: true,
  message: 'This would put zod in the page. Use "import type", or a module with no schemas.',
}

const config = [
  {
    ignores: ['dist/', '**/.next*/', 'next/', '**/.cache/', 'test-results/', 'playwright-report/'],
  },
  ...next,
  ...nextTypeScript,
  {
    rules: {
      '@typescript-eslint/no-unused-vars': [
        'error',
        { ignoreRestSiblings: true, argsIgnorePattern: '^_' },
      ],
      // Images come from workflows and uploads, at sizes that Next's optimizer cannot know.
      '@next/next/no-img-element': 'off',
    },
  },
  {
    files: ['lib/**/*.ts', 'workflows/**/*.ts'],
    ignores: ['**/*.test.ts', '**/*.test-d.ts', '**/fixtures/**'],
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' },
  },
  ...layerRules,
  {
    files: ['app/_chat/**', 'components/ui/**'],
    ignores: ['**/*.test.ts', '**/*.test.tsx'],
    rules: {
      '@typescript-eslint/no-restricted-imports': ['error', { patterns: [zodInThePage] }],
      // `import { type A }` still loads the module.
      '@typescript-eslint/no-import-type-side-effects': 'error',
    },
  },
  {
    files: ['workflows/**'],
    ignores: ['**/*.test.ts'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: '(^|/)lib/', message: 'Ready workflows use the public API only.' }] },
      ],
    },
  },
]

export default config
