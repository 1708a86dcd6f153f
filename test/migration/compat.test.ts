// The programs named older-* use the names that only flowhost/compat has.
import { fileURLToPath } from 'node:url'
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest'
import { Settings } from '../../lib/index.ts'
import { type Client, reply, userMessage } from '../client.ts'
import { temporaryProject } from '../temporary-folder.ts'
import { run, useModel } from './run-program.ts'

beforeEach(() => void temporaryProject())
afterEach(() => {
  vi.unstubAllEnvs()
  Settings.llm = Settings.embedModel = undefined
})

async function withUpload(server: Client, content: string) {
  const { id, url } = await (await server.upload('notes.txt', content)).json()
  const message = userMessage('1', 'Read it')
  const file = { type: 'data-file', data: { url, filename: 'notes.txt', mediaType: 'text/plain' } }
  return { id, message: { ...message, parts: [...message.parts, file] } }
}

it('shows events whose type has no prefix, but not one that a step accepts', async () => {
  const events = await (await run('older-events')).ask({ message: 'Fed' })
  expect((await events.message()).parts).toMatchObject([
    { type: 'data-stage', data: 'begun' },
    { type: 'data-stage', data: 'drafting' },
    { type: 'data-weather', data: 'dry' },
    { type: 'data-sources' },
    { type: 'data-event', data: { title: 'Clerk', description: 'Writing (1/2)' } },
    { type: 'data-artifact', data: { data: { content: 'Fed;' } } },
    { type: 'data-sign_off', data: 'Right?' },
  ])
})

it("gives the body's messages to a model, and finds the last artifact in them", async () => {
  const { requests } = await useModel(['Signed.'])
  const server = await run('older-events')
  await server.ask({ id: 'chat', message: 'Fed' })
  expect((await server.ask(reply('chat', { note: 'Sign it' }))).text).toBe('Signed.')
  expect(requests[0]?.messages).toEqual([{ role: 'user', content: 'Fed\n\nSign it' }])

  const next = await server.ask({ id: 'chat', message: 'Shorn' })
  expect(next.data('data-artifact')).toMatchObject([{ data: { content: 'Fed;Shorn;' } }])
})

it('runs a tool loop that reads inputs, outputs and sources as data', async () => {
  const toolCalls = [
    { name: 'weigh', args: { animals: 3 } },
    { name: 'search_documents', args: { query: 'herd' } },
  ]
  const { requests } = await useModel([{ toolCalls }, 'Weighed.'])
  const events = await (await run('older-tools')).ask({ message: 'How heavy?' })
  expect(events.text).toBe('Weighed. 3: {"kilos":390}')
  expect(events.data('data-sources')).toMatchObject([
    { nodes: [{ text: 'The herd has three llamas.' }] },
  ])
  expect(requests[1]?.messages.slice(2)).toMatchObject([
    { role: 'tool', content: '{"kilos":390}' },
    { role: 'tool', content: expect.stringContaining('three llamas') },
  ])
})

it('reads an upload in the ways of both versions', async () => {
  const server = await run('older-files')
  const { message } = await withUpload(server, 'A cria')
  const events = await server.ask({ message })
  expect(JSON.parse(events.text)).toEqual({
    said: [['Read it', 'file']],
    parts: ['notes.txt: A cria'],
    files: [['A cria', 6, 'txt']],
  })
})

it('reloads a workflow that imports flowhost/compat, and gives it the same body', async () => {
  const source = (word: string) => `
    import { createWorkflow, FILE_PART_TYPE, startAgentEvent, stopAgentEvent } from 'flowhost/compat'
    export const workflowFactory = ({ messages }) =>
      createWorkflow().handle([startAgentEvent], () =>
        stopAgentEvent.with({ result: ['${word}', messages[0].content, FILE_PART_TYPE].join() }))`
  temporaryProject({ 'src/app/workflow.ts': source('Old') })
  const server = await run('older-files')
  const saved = await server.send('PUT', '/api/dev/files/workflow', { content: source('New') })
  expect(saved.status).toBe(200)
  expect((await server.ask({ message: 'Hi' })).text).toBe('New,Hi,data-file')
})

// The examples are in no package, so a test cannot fetch them. These programs use the same names
// and idioms, and each test names the examples that it stands for.
describe('the examples of @llamaindex/server', () => {
  const call = (name: string, args: object) => ({ toolCalls: [{ name, args }] })

  it('simple-workflow, custom-layout: one agent serves two chats, under a header', async () => {
    temporaryProject({
      'layout/header.tsx': `'use client'
      import { Wheat } from 'lucide-react'
      export default function Header() { return <h1><Wheat />Hay barn</h1> }`,
    })
    const { requests } = await useModel([
      call('ration', { animals: 3, days: 7 }),
      '42 kg.',
      'Hello.',
    ])
    const server = await run('older-agent')
    expect((await server.ask({ message: 'How much hay?' })).text).toBe('42 kg.')
    expect(requests[1]).toMatchObject({ model: 'gpt-4.1', messages: [{}, {}, { content: '42' }] })

    expect((await server.ask({ message: 'Hi' })).text).toBe('Hello.')
    expect(requests[2]?.messages).toEqual([{ role: 'user', content: 'Hi' }])
    expect((await server.json('/api/layout/header')).code).toContain('Hay barn')
  })

  it("devmode: an edited agent keeps the model of the program's Settings", async () => {
    const zod3 = fileURLToPath(new URL('../../node_modules/zod/v3/index.js', import.meta.url))
    const source = (answer: string) => `
    import { agent, tool } from 'flowhost/compat'
    import { z } from ${JSON.stringify(zod3)}
    const parameters = z.object({ name: z.string() })
    const execute = ({ name }) => name + ' ${answer}'
    export const workflowFactory = async () =>
      agent({ tools: [tool({ name: 'find', description: 'Finds a llama', parameters, execute })] })`
    temporaryProject({ 'src/app/workflow.ts': source('grazes') })
    const { requests } = await useModel([call('find', { name: 'Tui' }), 'Asleep.'])
    const server = await run('older-agent')
    await server.send('PUT', '/api/dev/files/workflow', { content: source('sleeps') })
    expect((await server.ask({ message: 'Where is Tui?' })).text).toBe('Asleep.')
    expect(requests[1]).toMatchObject({
      model: 'gpt-4.1',
      messages: [{}, {}, { content: 'Tui sleeps' }],
    })
  })

  it('agentic-rag: a factory indexes documents, and its tool gives sources', async () => {
    const model = await useModel([
      call('farm_notes', { query: 'shearing' }),
      'In May.',
      'And then?',
    ])
    const events = await (await run('older-index')).ask({ message: 'When is shearing?' })
    expect(events.text).toBe('In May.')
    expect(model.embeddingRequests[0]).toMatchObject({ model: 'text-embedding-3-large' })
    expect(model.requests[1]?.messages.at(-1)?.content).toContain('Shearing is in May.')
    expect(JSON.stringify(events.data('data-sources'))).toContain('Shearing is in May.')
    expect(events.data('data-suggested_questions')).toEqual([['And then?']])
  })

  it('code-gen: a workflow with memory writes code, and builds on it', async () => {
    const { requests } = await useModel(['SELECT 1', 'It counts.', 'SELECT 2', 'It weighs.'])
    const server = await run('older-canvas')
    const first = await server.ask({ id: 'chat', message: 'Count' })
    expect((await first.message()).parts).toMatchObject([
      { type: 'data-stage', data: { name: 'query' } },
      { type: 'data-artifact', data: { type: 'code', data: { code: 'SELECT 1' } } },
      { type: 'data-stage', data: { name: 'report' } },
      { type: 'text', text: 'It counts.' },
    ])

    await server.ask({ id: 'chat', message: 'Weigh' })
    expect(requests[2]?.messages[0]?.content).toMatch(/^SQL for "Weigh", from .*SELECT 1/)
    expect(requests[3]?.messages.map(({ content }) => content)).toEqual([
      'Count',
      'It counts.',
      'Weigh',
      'SELECT 2',
      'Say what it does.',
    ])
  })

  it('hitl: a tool runs once a person agrees, and a turn with no call asks nothing', async () => {
    const { requests } = await useModel([
      call('open_gate', { gate: 'east' }),
      'Done.',
      'No.',
      'Bye.',
    ])
    const server = await run('older-approval')
    const asked = await server.ask({ id: 'chat', message: 'Let them out' })
    expect(asked.data('data-gate')).toEqual([{ gate: 'east' }])

    // A card sends a word for the chat beside its answer.
    const { message } = reply('chat', { gate: 'east', go: true })
    const parts = [{ type: 'text', text: 'Go on' }, ...message.parts]
    const events = await server.ask({ id: 'chat', message: { ...message, id: 'yes', parts } })
    expect(events.text).toBe('Done.')
    expect(events.data('data-event')).toMatchObject([{ status: 'pending' }, { status: 'success' }])
    expect(requests[1]?.messages).toEqual([
      { role: 'user', content: 'Let them out\n\nGo on\n\nThe east gate is open.' },
    ])

    expect((await server.ask({ message: 'Thanks' })).text).toBe('Bye.')
  })

  it("private-file: an agent's tool opens an upload by its id", async () => {
    const server = await run('older-uploads')
    const { id, message } = await withUpload(server, '12 bales')
    const toolCalls = [id, 'other'].map((id) => ({ name: 'open', args: { id } }))
    const { requests } = await useModel([{ toolCalls }, 'Right.'])
    expect((await server.ask({ workflow: 'byTool', message })).text).toBe('Right.')
    expect(requests[0]?.tools?.[0]?.function.description).toBe(`Opens ${id}`)
    expect(requests[0]?.messages[0]?.content).toContain('You check invoices.')
    expect(requests[1]?.messages.slice(-2)).toMatchObject([
      { content: '12 bales' },
      { content: expect.stringContaining('It is not attached.') },
    ])
  })

  it('private-file: a workflow keeps an upload in its state, and streams a completion', async () => {
    const { requests } = await useModel(['It adds up.'])
    const server = await run('older-uploads')
    const { message } = await withUpload(server, '12 bales')
    expect((await server.ask({ workflow: 'byPrompt', message })).text).toBe('It adds up.')
    expect(requests[0]?.messages.at(-1)?.content).toBe('Read it: 12 bales')
  })
})
