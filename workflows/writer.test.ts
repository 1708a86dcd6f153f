import type { Artifact, ChatBody, DocumentArtifact } from 'flowhost'
import { expect, it } from 'vitest'
import { scriptedModel } from '../lib/testing/scripted-model.ts'
import { runChat } from '../test/chat-run.ts'
import { writer } from './index.ts'

const plan = (action: string, changes = {}) =>
  JSON.stringify({ action, type: 'document', name: 'Poem', language: 'markdown', ...changes })

const poem = (content: string): Artifact => ({
  type: 'document',
  created_at: 1,
  data: { title: 'Poem', type: 'markdown', content },
})
const code: Artifact = {
  type: 'code',
  created_at: 2,
  data: { file_name: 'a.py', language: 'python', code: 'pass' },
}

const messages: ChatBody['messages'] = [
  [poem('Roses are red'), poem('Roses are mine')],
  [code],
].map((artifacts, n) => ({
  id: `${n}`,
  role: 'assistant',
  parts: artifacts.map((data) => ({ type: 'data-artifact', data })),
}))

it('streams a document into one part, with output that stays linear', async () => {
  const text = 'word '.repeat(5000)
  const llm = scriptedModel([plan('create'), text])
  const { parts, ids, stop } = await runChat(writer({ llm, messages }), 'Write a new poem')
  const versions = parts<DocumentArtifact>('data-artifact').map(({ data }) => data.content)

  expect(versions.at(-1)).toBe(text)
  expect(versions.length).toBeGreaterThan(20)
  expect(versions.join('').length).toBeLessThan(text.length * 13)
  expect(new Set(ids('data-artifact')).size).toBe(1)
  expect(llm.requests[1]?.prompt).not.toContain('Roses')
  expect(stop?.result).toBe('I wrote “Poem” in the canvas.')
})

it("revises the user's edit of the document, though code came after it", async () => {
  const llm = scriptedModel([plan('revise'), 'Tulips are mine'])
  const { parts } = await runChat(writer({ llm, messages }), 'Make it tulips')
  expect(llm.requests[1]?.prompt).toContain('Roses are mine')
  expect(llm.requests[1]?.prompt).not.toContain('Roses are red')
  expect(parts('data-artifact')).toMatchObject([{ data: { content: 'Tulips are mine' } }])
})

it.each([
  [
    { type: 'code', name: 'a.py', language: 'Python' },
    '```python\nprint(1)\n```\nEnjoy!',
    { file_name: 'a.py', language: 'python', code: 'print(1)' },
  ],
  [{ language: 'html' }, '```html\n<p>Hi</p>\n```', { type: 'html', content: '<p>Hi</p>' }],
  [{}, '```markdown\nRun:\n```sh\nls\n```\n```', { content: 'Run:\n```sh\nls\n```' }],
  [{}, '```sh\nls\n```\nlists files.', { content: '```sh\nls\n```\nlists files.' }],
])('removes only a fence around the whole reply: %j', async (changes, reply, data) => {
  const llm = scriptedModel([plan('create', changes), reply])
  const { parts } = await runChat(writer({ llm }), 'Write it')
  expect(parts('data-artifact').at(-1)).toMatchObject({ data })
})

it('answers a question without touching the canvas', async () => {
  const llm = scriptedModel([plan('reply', { name: '' }), 'It has three words.'])
  const { parts, text } = await runChat(writer({ llm, messages }), 'How long is the poem?')
  expect(llm.requests[1]?.prompt).toContain('Roses are mine')
  expect([text, parts('data-artifact')]).toEqual(['It has three words.', []])
})

it('does not pass off a cut-off text as finished', async () => {
  const llm = scriptedModel([plan('revise'), { text: 'Roses', finishReason: 'length' }])
  await expect(runChat(writer({ llm, messages }), 'Improve it')).rejects.toMatchObject({
    code: 'answer_cut_off',
  })
})

it('never replaces an artifact with nothing', async () => {
  const llm = scriptedModel([plan('revise'), ' ', ' '])
  await expect(runChat(writer({ llm, messages }), 'Improve it')).rejects.toMatchObject({
    code: 'empty_answer',
  })
})
