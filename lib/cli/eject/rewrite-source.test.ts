import { expect, it } from 'vitest'
import { rewriteSource } from './rewrite-source.ts'
import { readCode } from './source-code.ts'

function rewrite(text: string, name = 'a.tsx'): string {
  const code = readCode(name, text)
  expect(code.problem).toBeUndefined()
  return rewriteSource(code, {
    from: `src/${name}`,
    to: `moved/src/${name}`,
    placeOfImport: (specifier) => (specifier === './b' ? 'moved/src/b.ts' : undefined),
    placeOfPath: (path) => (path === 'index.ts' ? 'moved/index.ts' : undefined),
    aliases: new Map([['zod', 'zod-v3']]),
  })
}

const folder = '`${process.cwd()}/src`'
const file = '`${process.cwd()}/src/a.tsx`'
const url = `pathToFileURL(${file}).href`
const importing = "import { pathToFileURL } from 'node:url'\n"
const isDev = "process.env.NODE_ENV === 'development'"

it.each([
  `const hint = 'Use __dirname or import.meta.url'`,
  "const prompt = `\nimport b from './b'\nimport 'zod'\n__filename process.argv.includes('--dev')`",
  '// __dirname\n/* import.meta.url */ const pattern = /__dirname|import.meta.url/',
  `const hint = <p title="__dirname">Don't use __dirname, or import x from './b'</p>`,
  'const a = { __dirname: 1 }; a.__dirname; a?.__filename; class B { __dirname = 1 }',
  'interface A { __dirname: string }; type B = typeof __dirname',
  'function f(__dirname, { a: [__filename] }) { return __dirname + __filename }',
  'const { __dirname } = paths; use(__dirname)',
  `import { __dirname } from 'paths'; use(__dirname)`,
  'function f() { { var __dirname = 1 } return __dirname }',
  `const artifact = { file_name: 'index.ts' }; Array.from('./b')`,
  'const require = createRequire(import.meta.url); import.meta.resolve(name)',
])('leaves alone: %s', (code) => {
  expect(rewrite(code)).toBe(code)
})

it.each([
  ['use(`${__dirname}/__dirname`)', `use(\`\${${folder}}/__dirname\`)`],
  ['use({ __dirname, [__filename]: 1 })', `use({ __dirname: ${folder}, [${file}]: 1 })`],
  ['f((__dirname) => __dirname, __dirname)', `f((__dirname) => __dirname, ${folder})`],
  ['{ let __dirname } use(__dirname!)', `{ let __dirname } use(${folder}!)`],
  [
    'declare const __dirname: string; f(__dirname)',
    `declare const __dirname: string; f(${folder})`,
  ],
  ['a = b\n__dirname.length && c()', `a = b\n;${folder}.length && c()`],
  ['const 𠮷 = "😀", a = import.meta\n  .dirname', `const 𠮷 = "😀", a = ${folder}`],
  ["use(import.meta['url'])", `${importing}use(${url})`],
  [
    'const { url } = import.meta',
    `${importing}const { url } = ({ dirname: ${folder}, filename: ${file}, url: ${url} })`,
  ],
  [`${importing}use(import.meta.url)`, `${importing}use(${url})`],
  [
    "#!/usr/bin/env tsx\n'use server'\nuse(import.meta.url)",
    `#!/usr/bin/env tsx\n'use server'\n${importing}use(${url})`,
  ],
  [
    'let pathToFileURL = import.meta.url',
    `import { pathToFileURL as urlOfPath } from 'node:url'\nlet pathToFileURL = urlOfPath(${file}).href`,
  ],
  [
    'function process() { return __dirname }',
    'function process() { return `${globalThis.process.cwd()}/src` }',
  ],
  ['use(process.argv.includes("--dev"))', `use(${isDev})`],
  [`use(!process.argv.includes('--dev'))`, `use(!(${isDev}))`],
  [
    `const path = 'index.ts'; use({ workflowFile: path }, fs.readFileSync("index.ts"))`,
    `const path = 'moved/index.ts'; use({ workflowFile: path }, fs.readFileSync("moved/index.ts"))`,
  ],
])('rewrites: %s', (code, expected) => {
  expect(rewrite(code)).toBe(expected)
})

it.each([
  `import a, { type B } from /* why */ './b' with { type: 'json' }`,
  `export * as b from "./b"`,
  'const b = await import(/* lazy */ `./b`)',
  `type B = import('./b').B`,
  `import b = require('./b')`,
  `require.resolve('./b')`,
  `const quote = /['"\`]/, half = a / 2; require('./b')`,
  `const cast = <B>value; @sealed class A { constructor(@inject() b = require('./b')) {} }`,
])('finds the import in: %s', (code) => {
  expect(rewrite(code, 'a.ts')).toBe(code.replace('./b', './b.ts'))
})
