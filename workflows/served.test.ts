import { cpSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { Settings, type SourceNode, type UIMessage } from 'flowhost'
import { expect, it, onTestFinished } from 'vitest'
import { ingestCommand } from '../lib/cli/ingest.ts'
import { scriptedModel } from '../lib/testing/scripted-model.ts'
import { refusal, reply, textOf } from '../test/client.ts'
import { runCommand } from '../test/run-command.ts'
import { startApi } from '../test/start-api.ts'
import { temporaryProject } from '../test/temporary-folder.ts'
import { readyWorkflows, writer } from './index.ts'

const terms = { 'data/terms.md': '# Refunds\n\nRefunds take five days.' }

/** A server waits only a few seconds for its first sync, which a busy machine may not meet. */
const ingest = () => runCommand(ingestCommand())

function dataOf<Data>({ parts }: UIMessage, type: string): Data {
  return parts.findLast((part) => part.type === type)?.data as Data
}

it('answers each default starter question from the sample data', async () => {
  temporaryProject()
  cpSync(fileURLToPath(new URL('../data', import.meta.url)), 'data', { recursive: true })
  await ingest()
  const api = await startApi({ workflows: readyWorkflows })
  const answers: string[] = []
  for (const message of readyWorkflows.documents.starterQuestions) {
    answers.push(textOf(await (await api.post({ message, stream: false })).json()))
  }
  const facts = ['30 days', '$60 or more', 'twice a week', '10-year warranty']
  expect(answers).toEqual(facts.map((fact) => expect.stringContaining(fact)))
})

it('totals an uploaded table in its own chat only, and links to it', async () => {
  temporaryProject()
  const args = { file: 'My sales.csv', aggregates: [{ function: 'sum', column: 'price' }] }
  const query = { toolCalls: [{ name: 'query_table', args }] }
  const llm = scriptedModel([query, 'Six', query, 'No such file'])
  Settings.llm = llm
  onTestFinished(() => void (Settings.llm = undefined))
  const api = await startApi({
    workflows: readyWorkflows,
    suggestNextQuestions: false,
    uiConfig: { enableFileUpload: true },
  })
  const csv = 'item,price\ntea,2\ncake,4'
  const { url } = await (await api.upload(args.file, csv)).json()
  const parts = [
    { type: 'file', url, filename: args.file, mediaType: 'text/csv' },
    { type: 'text', text: 'What is the total?' },
  ]

  const answer = await api.post({
    id: 'chat',
    message: { id: 'm', role: 'user', parts },
    stream: false,
  })
  const { nodes } = dataOf<{ nodes: SourceNode[] }>(await answer.json(), 'data-sources')
  expect(nodes).toMatchObject([
    { fileName: args.file, text: 'Calculated sum(price) over 2 of 2 rows: 1–2\n\nsum(price)\n6' },
  ])
  expect(await (await api.fetch(nodes[0]!.url)).text()).toBe(csv)

  await api.ask({ id: 'other', message: 'What is the total?' })
  expect(llm.requests[3]?.prompt).toContain('There is no CSV, XLSX or JSON file')
})

it('saves a digest that is approved after a restart, and serves its file', async () => {
  temporaryProject(terms)
  await ingest()
  const before = await startApi({ workflows: readyWorkflows })
  await before.ask({ id: 'chat', workflow: 'digest', message: 'Refunds' })
  await before.close()

  const api = await startApi({ workflows: readyWorkflows })
  expect(await refusal(api.post(reply('chat', 'perhaps')))).toMatchObject({ status: 400 })
  const answer = await api.post({ ...reply('chat', { approved: true }), stream: false })
  const { url } = dataOf<{ url: string }>(await answer.json(), 'data-file')
  expect(await (await api.fetch(url)).text()).toContain('> Refunds take five days.\n\n— terms.md')
})

it('gives the writer the edit that the user stored', async () => {
  temporaryProject()
  const plan = (action: string) =>
    JSON.stringify({ action, type: 'document', name: 'Poem', language: 'markdown' })
  const llm = scriptedModel([plan('create'), 'Roses', plan('revise'), 'Done'])
  const api = await startApi({
    workflow: ({ messages }) => writer({ llm, messages }),
    suggestNextQuestions: false,
  })
  await api.ask({ id: 'chat', message: 'Write a poem' })
  const data = { title: 'Poem', type: 'markdown', content: 'My tulips' }
  await api.send('POST', '/api/chats/chat/artifacts', {
    artifact: { type: 'document', created_at: Date.now(), data },
  })
  await api.ask({ id: 'chat', message: 'Make it rhyme' })
  expect(llm.requests[3]?.prompt).toContain('<draft>\nMy tulips\n</draft>')
})

it('gives the writer the attached files, and says what of them is missing', async () => {
  temporaryProject({ 'data/notes.txt': 'A shared file of the same name.' })
  const plan = JSON.stringify({ action: 'create', type: 'document', name: 'CV', language: 'md' })
  const llm = scriptedModel([plan, 'Ann'], { contextWindow: 9000 })
  const api = await startApi({
    workflow: ({ messages }) => writer({ llm, messages }),
    suggestNextQuestions: false,
    uiConfig: { enableFileUpload: true },
  })
  const files = {
    'notes.txt': 'Ann was born in Porto.',
    'diary.txt': `It began well. ${'Then it rained again. '.repeat(3000)}`,
    'broken.docx': 'no Word file',
  }
  const parts: object[] = [{ type: 'text', text: 'Write my CV' }]
  for (const [filename, content] of Object.entries(files)) {
    const { url } = await (await api.upload(filename, content)).json()
    parts.push({ type: 'file', url, filename, mediaType: 'text/plain' })
  }
  const answer: UIMessage = await (await api.post({ message: { parts }, stream: false })).json()

  const prompt = llm.requests[1]?.prompt
  expect(prompt).toContain('<file name="notes.txt">\nAnn was born in Porto.\n</file>')
  expect(prompt).toMatch(/"diary.txt" note="Only the start[^>]*>\nIt began well/)
  expect(prompt).toContain('"broken.docx" note="This file could not be read."')
  expect(answer.parts.filter(({ type }) => type === 'data-event')).toMatchObject([
    { data: { title: 'broken.docx' } },
    { data: { title: 'diary.txt' } },
  ])
})
