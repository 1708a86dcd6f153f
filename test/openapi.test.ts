import Ajv from 'ajv/dist/2020.js'
import { expect, it } from 'vitest'
import published from '../docs/openapi.json' with { type: 'json' }
import { openApiDocument, toPathTemplate } from '../scripts/openapi/document.ts'
import { type Auth, oidc } from '../lib/index.ts'
import { emit, oneStep } from './chat-workflows.ts'
import type { Client } from './client.ts'
import { freePort } from './free-port.ts'
import { startApi } from './start-api.ts'
import { temporaryProject } from './temporary-folder.ts'
import { askingLeave, waiter } from './waiting-workflows.ts'

type Described = {
  description?: string
  content?: Record<string, { schema?: { $ref?: string; type?: string } }>
}
type Operation = { requestBody?: Described; responses: Record<string, Described> }

const paths: Record<string, Record<string, Operation>> = published.paths
const documented = Object.entries(paths).flatMap(([path, methods]) =>
  Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
)
const ajv = new Ajv({ strict: false, validateFormats: false }).addSchema(published, 'api')

// No issuer is there, so a browser is sent back to the page.
const signIn = oidc({ issuer: `http://127.0.0.1:${await freePort()}`, clientId: 'none' })

const artifact = { type: 'code', created_at: 1, data: { file_name: 'a', code: '', language: '' } }
const component = 'export default () => null'
const workflowFile = `import { agent } from 'flowhost'\nexport const workflowFactory = () => agent()`

function serveEverything(auth?: Auth, workflows = {}) {
  temporaryProject({
    'data/a.txt': 'A cria',
    'output/a.txt': 'A cria',
    'components/part.jsx': component,
    'components/broken.jsx': '<',
    'layout/header.jsx': component,
    'src/app/workflow.ts': workflowFile,
  })
  return startApi({
    auth,
    workflows,
    schedules: [{ name: 'yearly', cron: '0 0 1 1 *', message: 'Hi' }],
    workflow: oneStep(() => (emit({ type: 'data-artifact', data: artifact }), 'Done')),
    uiConfig: { devMode: true, enableFileUpload: true, componentsDir: 'components' },
  })
}

function expectToFit(described: Described | undefined, value: unknown, label: string) {
  const validate = ajv.getSchema(`api${described?.content?.['application/json']?.schema?.$ref}`)
  expect(validate, label).toBeDefined()
  expect(validate?.(value) || validate?.errors, label).toBe(true)
}

/** Calls operations, and holds each request and response against the document. */
function checkedCalls(client: Client, called: Set<string>) {
  return async (name: string, { at = '', body = undefined as unknown, status = 200 } = {}) => {
    const [method = '', path = ''] = name.split(' ')
    const { requestBody, responses } = paths[path]![method.toLowerCase()]!
    if (body && status < 400 && !requestBody?.content?.['*/*']) expectToFit(requestBody, body, name)
    // `at` has the values of the path's parameters, with spaces between them, or else a query.
    const values = at.split(' ')
    const url = path.includes('{') ? path.replace(/\{\w+\}/g, () => values.shift()!) : path + at
    const headers = { 'content-type': 'application/json' }
    const init = { method, headers, body: JSON.stringify(body), redirect: 'manual' as const }
    const response = await client.fetch(url, init)
    const text = await response.text()
    expect(response.status, `${name}: ${text}`).toBe(status)
    called.add(name)

    const described = status < 400 ? responses[status] : responses.default
    expect(described, name).toBeDefined()
    const types = Object.keys(described?.content ?? {})
    const type = response.headers.get('content-type')?.split(';')[0]
    if (text && !types.includes('*/*')) expect(types, name).toContain(type)
    if (type !== 'application/json') return text
    expectToFit(described, JSON.parse(text), name)
    return JSON.parse(text)
  }
}

it('is what the schemas give now: if not, run `npx tsx scripts/openapi.ts`', () => {
  expect(published).toEqual(JSON.parse(JSON.stringify(openApiDocument())))
})

it('lists the mounted routes and no others', async () => {
  const { routes } = await serveEverything(signIn)
  const mounted = Object.entries(routes).flatMap(([pattern, resource]) =>
    Object.keys(resource).map((method) => `${method} ${toPathTemplate(pattern)}`),
  )
  expect(documented.toSorted()).toEqual(mounted.toSorted())
})

it('describes a real response of every operation', async () => {
  const called = new Set<string>()
  const visitor = await (await serveEverything()).visitor()
  const call = checkedCalls(visitor.with({ accept: 'application/json, text/event-stream' }), called)

  const chat = { at: 'chat' }
  await call('POST /api/chat', { body: { id: 'chat', message: 'Hi' } })
  const messages = [{ role: 'user', content: 'Hi' }]
  const { metadata } = await call('POST /api/chat', { body: { messages, stream: false } })
  await call('POST /api/chat', { body: {}, status: 400 })
  const { trace } = await call('GET /api/runs/{id}', { at: metadata.runId })
  const step = { at: `${metadata.runId} ${trace[0].id}` }
  await call('GET /api/dev/runs/{id}/steps/{step}', step)
  await call('POST /api/dev/runs/{id}/steps/{step}', { ...step, body: {}, status: 202 })
  await call('GET /api/chat/{id}/stream', { ...chat, status: 204 })
  await call('POST /api/chat/{id}/cancel', chat)
  await call('POST /api/chats/{id}/artifacts', { ...chat, body: { artifact } })
  await call('PATCH /api/chats/{id}', { ...chat, body: { title: 'Herd' } })
  expect((await call('GET /api/chats', { at: '?limit=1' })).chats).toHaveLength(1)
  const answer = (await call('GET /api/chats/{id}', chat)).messages[1].id
  await call('PUT /api/chats/{id}/messages/{messageId}/feedback', {
    at: `chat ${answer}`,
    body: { rating: 'up' },
  })
  expect((await call('GET /api/admin/feedback')).feedback).toHaveLength(1)
  const token = (await call('POST /api/chats/{id}/share', chat)).url.split('/').at(-1)
  await call('GET /api/shares/{token}', { at: token })
  await call('GET /api/files/shared/{token}/{id}', { at: `${token} none`, status: 404 })
  await call('DELETE /api/chats/{id}/share', { ...chat, status: 204 })
  await call('DELETE /api/chats/{id}', { ...chat, status: 204 })

  await call('POST /api/files', { body: { name: 'a.bin', base64: 'AAAA' } })
  await call('GET /api/files/data/{path}', { at: 'a.txt' })
  await call('GET /api/files/output/{path}', { at: 'a.txt' })
  await call('GET /api/files/indexed/{path}', { at: 'a/a.txt', status: 404 })
  await call('GET /api/health')
  await call('GET /api/config')
  await call('POST /api/session', { body: { key: 'any' }, status: 204 })
  expect(await call('GET /api/components')).toHaveLength(2)
  await call('GET /api/components/{type}', { at: 'part' })
  await call('GET /api/layout', { at: '?compile=false' })
  await call('GET /api/layout/{type}', { at: 'header' })
  await call('GET /api/preview')
  await call('POST /api/preview', { body: { language: 'html', code: '<p>' } })
  await call('GET /api/chat/config/llamacloud', { status: 404 })

  await call('GET /api/me')
  await call('PUT /api/documents/{path}', { at: 'b.txt', body: 'A llama' })
  await call('GET /api/documents')
  await call('GET /api/admin/search', { at: '?q=cria' })
  await call('DELETE /api/documents/{path}', { at: 'b.txt', status: 204 })
  await call('GET /api/admin/usage')
  await call('GET /api/admin/runs')
  await call('GET /api/admin/runs', { at: '?format=csv' })
  await call('GET /api/metrics')

  await call('GET /v1/models')
  await call('GET /v1/models/{model}', { at: 'default' })
  await call('GET /v1/models/{model}', { at: 'other', status: 404 })
  const body = { model: 'default', messages }
  await call('POST /v1/chat/completions', { body })
  const events = await call('POST /v1/chat/completions', {
    body: { ...body, stream: true, stream_options: { include_usage: true } },
  })
  const isChunk = ajv.getSchema('api#/components/schemas/CompletionChunk')!
  const chunks: string[] = events.match(/(?<=^data: )\{.*/gm)
  expect(chunks.filter((chunk) => !isChunk(JSON.parse(chunk)))).toEqual([])
  await call('POST /v1/responses', { body: { model: 'default', input: 'Hi' } })
  await call('POST /mcp', { body: { jsonrpc: '2.0', id: 1, method: 'tools/list' } })

  await call('GET /api/dev/files/workflow')
  await call('PUT /api/dev/files/workflow', { body: { content: '<' }, status: 400 })
  await call('PUT /api/dev/files/workflow', { body: { content: `${workflowFile}\n` } })

  const waiting = await serveEverything(undefined, {
    pay: () => waiter(),
    leave: () => askingLeave(),
  })
  const requester = checkedCalls(await waiting.visitor(), called)
  const other = checkedCalls(await waiting.visitor(), called)
  const ask = (workflow: string, message: string) =>
    requester('POST /api/chat', { body: { id: 'chat', workflow, message, stream: false } })
  const hook = (await ask('pay', 'pay')).parts[0].text.split('/').at(-1)
  await ask('leave', '3')
  expect((await requester('GET /api/chats/{id}', chat)).waits).toHaveLength(2)
  await other('POST /api/events/{token}', { at: hook, body: { amount: 1 }, status: 202 })
  const [approval] = (await other('GET /api/approvals')).approvals
  await other('POST /api/approvals/{id}', { at: approval.id, body: { approved: true } })
  await other('GET /api/admin/schedules')
  const started = await other('POST /api/runs', {
    body: { workflow: 'pay', message: 'pay' },
    status: 202,
  })
  await other('POST /api/runs/{id}/cancel', { at: started.id })
  await other('POST /api/runs/{id}/retry', { at: started.id, status: 409 })

  const signingIn = checkedCalls(await serveEverything(signIn), called)
  await signingIn('GET /api/auth/login', { status: 303 })
  await signingIn('GET /api/auth/callback', { status: 303 })
  await signingIn('POST /api/auth/logout')
  expect([...called].toSorted()).toEqual(documented.toSorted())
})
