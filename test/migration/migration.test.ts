// Each file in programs/ is written as it would be for @llamaindex/server, but for its imports.
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { fileURLToPath } from 'node:url'
import { afterAll, afterEach, beforeAll, beforeEach, expect, it, vi } from 'vitest'
import { Settings } from '../../lib/index.ts'
import { reply, userMessage } from '../client.ts'
import { temporaryProject } from '../temporary-folder.ts'
import { typeErrors } from '../type-errors.ts'
import { run, useModel } from './run-program.ts'

const lookUp = { toolCalls: [{ name: 'wikipedia', args: { query: 'cria' } }] }
const wikipedia = createServer((_, response) => {
  response.end(JSON.stringify({ query: { pages: [{ title: 'Cria', extract: 'A young llama.' }] } }))
})

// The programs name no URLs, so their requests are led to stand-ins, and may go nowhere else.
beforeAll(async () => {
  await once(wikipedia.listen(0, '127.0.0.1'), 'listening')
  const standIn = `http://127.0.0.1:${(wikipedia.address() as AddressInfo).port}`
  const { fetch } = globalThis
  vi.stubGlobal('fetch', async (input: RequestInfo | URL, init?: RequestInit) => {
    const { hostname } = new URL(input instanceof Request ? input.url : input)
    if (hostname === 'en.wikipedia.org') return fetch(standIn, init)
    if (hostname === '127.0.0.1') return fetch(input, init)
    throw new Error(`A test tried to reach ${hostname}.`)
  })
})
afterAll(() => wikipedia.close().closeAllConnections())
beforeEach(() => void temporaryProject())
afterEach(() => {
  vi.unstubAllEnvs()
  Settings.llm = undefined
})

it('type-checks the programs', { timeout: 300_000 }, () => {
  expect(typeErrors(fileURLToPath(new URL('tsconfig.json', import.meta.url)))).toBe('')
})

it('serves an agent with a Wikipedia tool, a page and starter questions', async () => {
  const { requests } = await useModel([lookUp, 'It is a young llama.', 'And a tui?'])
  const server = await run('quick-start')
  expect((await server.ask({ message: 'What is a cria?' })).text).toBe('It is a young llama.')
  expect(requests[1]).toMatchObject({ model: 'gpt-4o' })
  expect(requests[1]?.messages.at(-1)?.content).toContain('A young llama.')

  expect((await server.fetch('/')).headers.get('content-type')).toContain('text/html')
  expect(await server.json('/api/config')).toMatchObject({
    workflows: [{ starterQuestions: ['What is a cria?'] }],
    uploads: { enabled: false },
  })
})

it('suggests next questions by default, with the prompt in NEXT_QUESTION_PROMPT', async () => {
  const { requests } = await useModel(['Hello.', 'And a tui?'])
  vi.stubEnv('NEXT_QUESTION_PROMPT', 'Go on from: {conversation}')
  const events = await (await run('quick-start')).ask({ message: 'Hi' })
  expect(events.data('data-suggested_questions')).toEqual([['And a tui?']])
  expect(requests[1]?.messages[0]?.content).toMatch(/^Go on from: user: Hi/)
})

it('serves the data and output folders', async () => {
  temporaryProject({ 'data/in.txt': 'In', 'output/out.txt': 'Out' })
  const server = await run('quick-start')
  expect(await (await server.fetch('/api/files/data/in.txt')).text()).toBe('In')
  expect(await (await server.fetch('/api/files/output/out.txt')).text()).toBe('Out')
})

it('runs a workflow with state and memory that gives chatHistory to chatWithTools', async () => {
  const { requests } = await useModel([lookUp])
  const events = await (await run('own-loop')).ask({ message: 'A cria?' })
  expect(events.text).toBe('A cria? wikipedia: 1')
  expect(requests).toMatchObject([
    { model: 'gpt-4o', messages: [{ role: 'user', content: 'A cria?' }] },
  ])
})

it.each(['version5', 'version6'])('reads AI SDK messages in a factory: %s', async (workflow) => {
  const artifact = (type: string, data: object) => ({
    type: 'data-artifact',
    data: { type, created_at: 1, data },
  })
  const parts = [
    { type: 'text', text: 'Here.' },
    artifact('code', { file_name: 'a.py', code: 'pass', language: 'python' }),
    artifact('document', { title: 'Herd', content: '', type: 'markdown' }),
  ]
  const file = { filename: 'a.csv', mediaType: 'text/csv', url: '/api/files/data/a.csv' }
  const last = userMessage('3', 'More')
  const messages = [
    userMessage('1', 'Write'),
    { id: '2', role: 'assistant', parts },
    { ...last, parts: [...last.parts, { type: 'data-file', data: file }] },
  ]
  expect(JSON.parse((await (await run('messages')).ask({ workflow, messages })).text)).toEqual({
    artifacts: ['code', 'document'],
    code: 'a.py',
    document: 'Herd',
    attachments: ['a.csv'],
    last: { role: 'user', content: 'More' },
    userInput: 'More',
    chatHistory: [
      { role: 'user', content: 'Write' },
      { role: 'assistant', content: 'Here.' },
    ],
  })
})

it('passes text, artifacts and data events of any class to the AI SDK, and no others', async () => {
  const events = await (await run('events')).ask({ message: 'Publish' })
  expect((await events.message()).parts).toMatchObject([
    { type: 'data-progress', data: { phase: 'write', share: 0.5 } },
    { type: 'data-artifact', data: { type: 'document', data: { title: 'Herd' } } },
    { type: 'data-image' },
    { type: 'data-file' },
    { type: 'text', text: 'Published.' },
  ])
  expect(events.raw).not.toContain('Not for the page')
})

it('asks a person, and goes on with their answer', async () => {
  const server = await run('confirm')
  const asked = await server.ask({ id: 'chat', message: 'Shear them' })
  expect(asked.data('data-confirm')).toEqual([{ action: 'shear' }])
  expect((await server.ask(reply('chat', { go: true }))).text).toBe('Sheared.')
})

it('generates a component from a zod 3 schema, and serves it with a layout', async () => {
  const component = (text: string) => `export default function Part() { return <p>${text}</p> }`
  temporaryProject({
    'components/.keep': '',
    'sections/header.tsx': component('Top'),
    'sections/footer.tsx': 'export default <',
  })
  const { requests } = await useModel([`\`\`\`jsx\n${component('Half done')}\n\`\`\``])
  await import('./programs/generate.ts')
  expect(requests[0]).toMatchObject({ model: 'gpt-4.1' })
  expect(requests[0]?.messages.at(-1)?.content).toContain('How much of it is done')

  const server = await run('options')
  expect(await server.json('/api/components')).toMatchObject([
    { type: 'progress', code: expect.stringContaining('Half done') },
  ])
  expect((await server.json('/api/layout/header')).code).toContain('Top')
  expect((await server.json('/api/layout/footer')).error).toContain('footer.tsx')
})

it('takes uploads, LlamaCloud settings and options for Next', async () => {
  const server = await run('options')
  expect(await server.json('/api/config')).toMatchObject({ indexSelector: true })
  const { url } = await (await server.upload('notes.txt', 'A cria')).json()
  expect(await (await server.fetch(url)).text()).toBe('A cria')
})

it('reloads app/src/workflow.ts in dev_mode', async () => {
  const source = (answer: string) => `
    import { createWorkflow, startAgentEvent, stopAgentEvent } from 'flowhost'
    export const workflowFactory = async () =>
      createWorkflow().handle([startAgentEvent], () => stopAgentEvent.with({ result: '${answer}' }))`
  temporaryProject({ 'app/src/workflow.ts': source('Old') })
  const server = await run('options')
  const saved = await server.send('PUT', '/api/dev/files/workflow', { content: source('New') })
  expect(saved.status).toBe(200)
  expect(readFileSync('app/src/workflow.ts', 'utf8')).toBe(source('New'))
  expect((await server.ask({ message: 'Hi' })).text).toBe('New')
})
