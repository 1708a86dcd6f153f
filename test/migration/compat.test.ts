// The programs named older-* use the names that only flowhost/compat has.
import { afterEach, beforeEach, expect, it, vi } from 'vitest'
import { reply, userMessage } from '../client.ts'
import { temporaryProject } from '../temporary-folder.ts'
import { run, useModel } from './run-program.ts'

beforeEach(() => void temporaryProject())
afterEach(() => vi.unstubAllEnvs())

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
  const { url } = await (await server.upload('notes.txt', 'A cria')).json()
  const message = userMessage('1', 'Read it')
  const file = { type: 'data-file', data: { url, filename: 'notes.txt', mediaType: 'text/plain' } }
  const events = await server.ask({ message: { ...message, parts: [...message.parts, file] } })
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
