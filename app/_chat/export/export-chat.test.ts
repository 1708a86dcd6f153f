import { createElement } from 'react'
import { renderToStaticMarkup } from 'react-dom/server'
import ReactMarkdown from 'react-markdown'
import { expect, test } from 'vitest'
import type { MessagePart, UIMessage } from '../../../lib/protocol/message.ts'
import { closeBlocks } from './close-blocks.ts'
import { chatToMarkdown } from './export-chat.ts'

const text = (text: string) => ({ type: 'text', text })
const question = (words: string): UIMessage => ({ id: 'q', role: 'user', parts: [text(words)] })
const stopped = (...parts: MessagePart[]): UIMessage => ({
  id: 'a',
  role: 'assistant',
  parts,
  metadata: { status: 'cancelled' },
})
const exported = (...messages: UIMessage[]) => chatToMarkdown({ title: 'Chat', messages })

test.each([
  '```js\nlet a',
  '````md\n```js\nlet a\n```',
  '~~~\n```\n',
  '1. Run:\n   ```sh\n   ls',
  '- ```sh\n  ls\n\n```\nmore',
  '> ```\n> quoted',
  '- a\n\n\t```\n\tb\n\t```\n\n```\nmore',
  '```\n    ```\nstill code',
  '```\n> ```\nstill code',
  '<!-- a note\n\nthat goes on',
  '<script>\nrun()',
])('the turns after %j stay outside it', (open) => {
  const markdown = exported(question(open), stopped(text(open)), question('Next'))
  const html = renderToStaticMarkup(createElement(ReactMarkdown, {}, markdown))
  expect(html).toContain('<h2>Assistant</h2>')
  expect(html).toContain('<p><em>This answer was stopped.</em></p>\n<h2>You</h2>\n<p>Next</p>')
})

test('closes a formula, and leaves alone what is closed', () => {
  expect(closeBlocks('$$\na +')).toBe('$$\na +\n$$')
  for (const whole of ['```\na\n```', 'Use ```a``` here', '$$a$$', '<pre>a</pre>', '$$ is a lot']) {
    expect(closeBlocks(whole)).toBe(whole)
  }
})

test("numbers the citations of answers and of documents' own sources, and drops a cut one", () => {
  const sources = { type: 'data-sources', data: { nodes: [{ id: 'a', fileName: 'a.pdf' }] } }
  const own = [{ id: 'b', fileName: 'b.pdf' }]
  const data = { title: 'Plan', type: 'markdown', content: 'Dig [citation:b].', sources: own }
  const artifact = {
    type: 'data-artifact',
    data: { type: 'document', data, write_state: 'streaming' },
  }
  const markdown = exported(stopped(sources, artifact, text('Sow [citation:a]. Reap [citation:')))
  expect(markdown).toMatch(/Dig \[1\]\.\n\n\*This version is unfinished\.\*\n\nSow \[2\]\./)
  expect(markdown).toMatch(/1\. b\.pdf\n2\. a\.pdf\n$/)
  expect(markdown).not.toContain('citation')
})

test('shows an edit that is filed under two messages once', () => {
  const data = { type: 'document', data: { title: 'Plan', content: 'By hand' } }
  const edit = { type: 'data-artifact', id: 'edit-1', data }
  expect(exported(stopped(edit), stopped(edit)).match(/By hand/g)).toHaveLength(1)
})

test('names what has no name as the page does', () => {
  const artifact = (type: string, data: object) => ({ type: 'data-artifact', data: { type, data } })
  const markdown = exported(
    stopped(
      artifact('code', { title: 'Sum', code: '1 + 1' }),
      artifact('document', { content: 'Words' }),
      { type: 'file', url: '/api/files/output/a' },
    ),
  )
  expect(markdown).toMatch(/### Sum\n[^]*### Untitled document\n[^]*Attached: File\n/)
})
