import { expect, it } from 'vitest'
import { unfencedCode, unfencedDocument } from './unfenced.ts'

const fenced = (info: string, text: string) => `\`\`\`${info}\n${text}\n\`\`\``
const docstring = `"""Usage:\n${fenced('', 'run()')}\n"""\ndef run(): pass`
const yaml = 'name: a\nbody: |\n  Run:\n  ```sh\n  ls\n  ```'

it.each([
  [`Here is the new \`app.py\`:\n\n${fenced('python', 'x = 1')}\n\nEnjoy!`, 'x = 1'],
  [`## app.py\nI added a \`<Button>\`.\n${fenced('', 'x = 1')}`, 'x = 1'],
  [`I added a <button> to it:\n${fenced('html', '<button>')}`, '<button>'],
  [
    `First:\n${fenced('sh', 'pip i')}\nThen:\n${fenced('py', 'print(1)')}\n${fenced('', '1')}`,
    'print(1)',
  ],
  ['こちらです：\n~~~js\nlet a\n~~~', 'let a'],
  ['Sure:\r\n```js\r\nlet a\r\n```\r\n', 'let a\r'],
  ['Still writing:\n```js\nlet a', 'let a'],
  [`Sure.\n${fenced('python', docstring)}\nDone.`, docstring],
  [fenced('js', "glob('**/*')") + '\nDone.', "glob('**/*')"],
  ['Here you go: ```js\nlet a\n```', 'let a'],
  ['1. Save this:\n\n   ```py\n   if a:\n       b()\n   ```\n2. Run it.', 'if a:\n    b()'],
  [`It now reads src/*.js and **/*:\n${fenced('js', 'let a')}`, 'let a'],
  [fenced('yaml', yaml), yaml],
  [yaml, yaml],
  [docstring, docstring],
  [`/*\n${fenced('js', 'a()')}\n*/\nlet a`, `/*\n${fenced('js', 'a()')}\n*/\nlet a`],
  [`<pre>\n${fenced('js', 'a()')}\n</pre>`, `<pre>\n${fenced('js', 'a()')}\n</pre>`],
])('takes the code alone from %j', (reply, code) => {
  expect(unfencedCode(reply)).toBe(code)
})

it.each([
  [
    `Here it is:\n\n${fenced('markdown', `# Hi\n${fenced('sh', 'ls')}`)}\nOK?`,
    'markdown',
    `# Hi\n${fenced('sh', 'ls')}`,
  ],
  [`Sure!\n${fenced('html', '<p>Hi</p>')}`, 'html', '<p>Hi</p>'],
  ['Sure!\n<!DOCTYPE html><p>Hi', 'html', '<!DOCTYPE html><p>Hi'],
  [`# Markdown\n${fenced('md', '*a*')}`, 'markdown', undefined],
  [`Run this:\n${fenced('sh', 'ls')}`, 'markdown', undefined],
] as const)('unwraps a document only from a fence of its own format: %j', (reply, format, text) => {
  expect(unfencedDocument(reply, format)).toBe(text ?? reply)
})
