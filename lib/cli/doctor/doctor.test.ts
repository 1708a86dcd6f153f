import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { afterEach, beforeEach, expect, it, onTestFinished, vi } from 'vitest'
import { anthropic, ollama } from '../../../test/providers/index.ts'
import { useStandIn } from '../../../test/providers/for-test.ts'
import { runCommand } from '../../../test/run-command.ts'
import {
  type ScriptedModelOptions,
  type ScriptedReply,
  startScriptedModel,
} from '../../../test/scripted-model.ts'
import { temporaryProject } from '../../../test/temporary-folder.ts'
import { Sqlite } from '../../core/sqlite.ts'
import { openStore } from '../../db/chat-store.ts'
import { openai, Settings } from '../../llm/index.ts'
import { doctorCommand } from './doctor.ts'
import { type Check, checkRunner } from './check.ts'
import { checkNode } from './node.ts'
import { ingestCommand } from '../ingest.ts'

const toolCall = { toolCalls: [{ name: 'look_up_order', args: { order: 'A17' } }] }

beforeEach(() => void temporaryProject({ 'data/notes.md': 'A young alpaca is a cria.' }))
afterEach(() => {
  vi.unstubAllEnvs()
  process.exitCode = undefined
})

async function useModel(
  { plain = '1 2 3', tools = toolCall }: { plain?: ScriptedReply; tools?: ScriptedReply } = {},
  options?: ScriptedModelOptions,
) {
  const model = await startScriptedModel((request) => (request.tools ? tools : plain), options)
  onTestFinished(model.close)
  vi.stubEnv('OPENAI_BASE_URL', model.url)
  return model
}

/** A server that gives every request this reply, or none. */
async function standIn(status?: number, body?: object) {
  const server = createServer((_, response) => {
    if (status) response.writeHead(status).end(JSON.stringify(body))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return `127.0.0.1:${(server.address() as AddressInfo).port}`
}

async function examine(...args: string[]): Promise<Record<string, Check>> {
  const { ok, checks } = JSON.parse(await runCommand(doctorCommand(), '--json', ...args))
  expect(process.exitCode ?? 0).toBe(ok ? 0 : 1)
  process.exitCode = undefined
  return Object.fromEntries(checks.map((check: Check) => [check.name, check]))
}

const failure = (code: string, fix: string) => ({
  status: 'fail',
  code,
  message: expect.stringContaining(fix),
})

it('passes a project that has only a model, and creates nothing in it', async () => {
  await useModel()
  const lines = (await runCommand(doctorCommand())).split('\n')
  expect(lines.slice(0, 8).map((line) => line.split(/ +/, 2).join(' '))).toEqual([
    'ok node',
    'ok model',
    'ok tool-calls',
    'ok window',
    'skip embeddings',
    'skip qdrant',
    'skip index',
    'ok database',
  ])
  expect(process.exitCode).toBeUndefined()
  expect(readdirSync('.')).toEqual(['data'])
})

it.each([
  ['20.8.1', 'fail'],
  ['18.20.0', 'fail'],
  ['20.9.0', 'ok'],
  ['20.10.0', 'ok'],
  ['100.0.0', 'ok'],
])('judges Node %s: %s', async (version, status) => {
  expect(await checkNode(checkRunner(60), version)).toMatchObject({ status })
})

it("checks the project's own model, although the environment names another", async () => {
  const other = await useModel()
  Settings.llm = openai({ model: 'own', baseURL: `http://${await standIn(503)}/v1` })
  onTestFinished(() => void (Settings.llm = undefined))
  expect((await examine()).model).toMatchObject({ status: 'fail' })
  expect(other.requests).toEqual([])
})

it('fails without a model, and names what to set', async () => {
  expect(await examine()).toMatchObject({
    model: failure('no_model', 'OPENAI_API_KEY'),
    'tool-calls': { status: 'skip' },
  })
})

it.each([
  [{ status: 401, error: 'Bad key sk-0123456789' }, failure('invalid_api_key', 'OPENAI_API_KEY')],
  [{ status: 404, error: 'The model does not exist' }, failure('model_not_found', 'MODEL')],
  [{ text: [] }, failure('empty_answer', 'MODEL')],
  [{ text: ['1 2 3'] }, { status: 'warn', message: expect.stringContaining('streaming') }],
])('explains the reply %j', async (plain, model) => {
  vi.stubEnv('OPENAI_API_KEY', 'sk-0123456789')
  await useModel({ plain })
  const checks = await examine()
  expect(checks).toMatchObject({ model })
  expect(JSON.stringify(checks)).not.toContain('sk-0123')
})

it.each([
  'I cannot do that.',
  { status: 400, error: 'This model does not support tools' },
  { toolCalls: [{ name: 'look_up_order', args: '{"order": ' }] },
])('suggests reactAgent when a request for a tool call gets %j', async (tools) => {
  await useModel({ tools })
  expect(await examine()).toMatchObject({
    model: { status: 'ok' },
    'tool-calls': failure('no_tool_calls', 'reactAgent'),
  })
})

it('finds a server that cuts long prompts without saying so', async () => {
  const usage = { prompt_tokens: 4096, completion_tokens: 1 }
  await useModel({ plain: { body: { choices: [{ message: { content: 'done' } }], usage } } })
  expect((await examine()).window).toMatchObject(failure('prompt_truncated', 'only 4096 tokens'))
})

it("warns of Ollama's small window, and of a model without tools", async () => {
  await useStandIn(ollama({ capabilities: ['completion'] }), () => '1 2 3')
  expect(await examine()).toMatchObject({
    'tool-calls': { status: 'warn', message: expect.stringContaining('searches first') },
    window: { status: 'warn', message: expect.stringMatching(/4096.*OLLAMA_CONTEXT_LENGTH/) },
  })
})

it('examines Claude when its key is the only one', async () => {
  await useStandIn(anthropic, ({ tools }) => (tools[0] ? toolCall : '1 2 3'))
  expect(await examine()).toMatchObject({
    model: { status: 'ok', message: expect.stringContaining('claude-sonnet-5-5') },
    'tool-calls': { status: 'ok' },
    window: { status: 'ok' },
  })
})

it('gives up on servers that say nothing', async () => {
  const address = await standIn()
  vi.stubEnv('OPENAI_BASE_URL', `http://${address}/v1`)
  vi.stubEnv('EMBEDDING_MODEL', 'words')
  vi.stubEnv('QDRANT_URL', `http://${address}`)
  expect(await examine('--timeout', '0.2')).toMatchObject({
    model: failure('timeout', 'OPENAI_BASE_URL'),
    embeddings: failure('timeout', 'EMBEDDING_MODEL'),
    qdrant: failure('timeout', 'QDRANT_URL'),
    index: { status: 'skip' },
  })
})

it("compares the index with the embedding model's name and size", async () => {
  let size = 8
  await useModel({}, { embed: (texts) => texts.map(() => new Array(size).fill(0.5)) })
  vi.stubEnv('EMBEDDING_MODEL', 'words')
  await runCommand(ingestCommand())
  expect(await examine()).toMatchObject({ embeddings: { status: 'ok' }, index: { status: 'ok' } })

  const index = failure('embedding_model_changed', 'flowhost ingest --rebuild')
  size = 4
  // A new key gives a new client, as a new process would. The old one knows the old size.
  vi.stubEnv('OPENAI_API_KEY', 'other')
  expect(await examine()).toMatchObject({ index })
  size = 8
  vi.stubEnv('EMBEDDING_MODEL', 'other')
  expect(await examine()).toMatchObject({ embeddings: { status: 'ok' }, index })
})

it.each([
  [404, { status: 'ok' }],
  [401, failure('qdrant_unauthorized', 'QDRANT_API_KEY')],
])('explains status %i from Qdrant', async (status, qdrant) => {
  vi.stubEnv('QDRANT_URL', `http://${await standIn(status, { status: { error: 'No.' } })}`)
  expect(await examine()).toMatchObject({ qdrant })
})

it('reads the format of the chat store, and leaves the file as it is', async () => {
  await (await openStore()).close()
  expect(await examine()).toMatchObject({ database: { status: 'ok' } })

  const sqlite = new Sqlite('storage/chats.db')
  sqlite.exec('INSERT INTO flowhost_format VALUES (999); PRAGMA wal_checkpoint(TRUNCATE)')
  sqlite.close()
  const before = readFileSync('storage/chats.db')
  expect(await examine()).toMatchObject({ database: failure('store_too_new', 'Upgrade') })
  expect(readFileSync('storage/chats.db').equals(before)).toBe(true)
})

it.each(['storage/chats.db', 'storage'])('says what to do when %s is a text file', async (file) => {
  temporaryProject({ [file]: 'Not a database. '.repeat(100) })
  expect(await examine()).toMatchObject({ database: failure('storage_unavailable', 'storage/') })
})

it('names DATABASE_URL, and not its password, when that is not PostgreSQL', async () => {
  vi.stubEnv('DATABASE_URL', `postgres://app:hunter2@${await standIn(400)}/chats`)
  const { database } = await examine('--timeout', '5')
  expect(database).toMatchObject({
    status: 'fail',
    message: expect.stringContaining('DATABASE_URL'),
  })
  expect(database?.message).not.toContain('hunter2')
})
