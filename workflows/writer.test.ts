import type { Artifact, ChatBody, DocumentArtifact } from 'flowhost'
import { expect, it } from 'vitest'
import { textWithSelection } from '../lib/protocol/artifact.ts'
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

const holding = (...artifacts: Artifact[]): ChatBody['messages'] => [
  { id: 'a', role: 'assistant', parts: artifacts.map((data) => ({ type: 'data-artifact', data })) },
]
const titled = (title: string, content: string): DocumentArtifact => ({
  type: 'document',
  created_at: 1,
  data: { title, type: 'markdown', content, sources: [{ id: 'n' }] },
})
const patch = (find: string, replace: string, id = 'document:Poem') => ({
  toolCalls: [{ name: 'edit_artifact', args: { id, edits: [{ find, replace }] } }],
})
const long = Array.from({ length: 2000 }, (_, n) => `This is sentence number ${n}.`).join(' ')

it.each([
  [[plan('revise', { name: 'Letter' })], 'Letter'],
  [[plan('revise', { name: 'letter, with a P.S.' })], 'letter, with a P.S.'],
  [[plan('revise', { name: 'Hello', id: 'document:Letter' })], 'Hello'],
  [[plan('revise', { name: 'Hello' }), plan('revise', { name: 'Hello', id: 'Letter' })], 'Hello'],
])('revises the letter and not the CV that came after it: %j', async (plans, title) => {
  const llm = scriptedModel([...plans, patch('Ann', 'Ann\n\nP.S.', 'document:Letter')])
  const messages = holding(titled('Letter', 'Dear Ann'), titled('CV', 'Born 1990'))
  const { parts } = await runChat(writer({ llm, messages }), 'Add a P.S. to the letter')
  expect(llm.requests.at(-1)?.prompt).not.toContain('Born')
  expect(parts('data-artifact')).toMatchObject([
    {
      artifact_id: 'document:Letter',
      data: { title, content: 'Dear Ann\n\nP.S.', sources: [{ id: 'n' }] },
    },
  ])
})

it('patches one sentence of 50 KB, after an excerpt and a patch that did not fit', async () => {
  const llm = scriptedModel([
    plan('revise'),
    'This is sentence seven, which is all that I have changed.',
    patch('number 7', 'seven'),
    patch('number 7.', 'seven.'),
  ])
  const { parts, ids } = await runChat(writer({ llm, messages: holding(poem(long)) }), 'Spell 7')
  expect(long.length).toBeGreaterThan(50_000)
  expect(llm.requests[3]?.prompt).toContain('more than once')
  expect(new Set(ids('data-artifact')).size).toBe(1)
  expect(parts('data-artifact').at(-1)).toMatchObject({
    write_state: 'done',
    data: { content: long.replace('number 7.', 'seven.') },
  })
})

it('fails rather than store an apology for a patch that did not fit', async () => {
  const llm = scriptedModel([plan('revise'), patch('Lilies', 'x'), 'Sorry, I cannot.', 'Sorry.'])
  await expect(runChat(writer({ llm, messages }), 'No lilies')).rejects.toMatchObject({
    code: 'edit_failed',
  })
})

it.each([
  ['a rewrite', 'rewrite', {}, 'Short.'],
  ['a model without tools', 'revise', { callsTools: false }, `${long} More.`],
])('takes the whole text for %s', async (_, action, settings, text) => {
  const llm = scriptedModel([plan(action), { text: [text] }], settings)
  const { parts } = await runChat(writer({ llm, messages: holding(poem(long)) }), 'Shorten it')
  expect(llm.requests[1]?.tools).toEqual([])
  expect(parts('data-artifact').at(-1)).toMatchObject({
    artifact_id: 'document:Poem',
    data: { content: text },
  })
})

it.each([
  ['marked', { ...poem('Roses a'), write_state: 'streaming' }],
  ['stored with no mark', poem('Roses a')],
])('does not build on a version that was stopped and %s', async (_, data) => {
  const llm = scriptedModel([plan('revise'), 'Tulips are mine'])
  const parts = [{ type: 'data-artifact' as const, id: 'x', data }]
  const metadata = { status: 'cancelled' as const }
  const all = [...messages, { id: 'b', role: 'assistant' as const, parts, metadata }]
  await runChat(writer({ llm, messages: all }), 'Make it tulips')
  expect(llm.requests[1]?.prompt).toContain('<draft>\nRoses are mine\n</draft>')
})

it('goes straight to a selected passage, and does not take its new wording for the whole', async () => {
  const llm = scriptedModel(['Tulips', patch('Roses', 'Tulips')])
  const selection = { artifact_id: 'document:Poem', text: 'Roses', before: '' }
  const parts = [{ ...textWithSelection('', selection), text: 'Another flower' }]
  const all = [...messages, { id: 'q', role: 'user' as const, parts }]
  const run = await runChat(writer({ llm, messages: all }), 'Another flower')
  expect(llm.requests[0]?.prompt).toContain('\nRoses\n</selection>')
  expect(run.parts('data-artifact')).toMatchObject([{ data: { content: 'Tulips are mine' } }])
})
