import { expect, onTestFinished } from 'vitest'
import type { ChatServerOptions } from '../../lib/index.ts'
import { readyWorkflows } from '../../workflows/index.ts'
import { type Client, reply } from '../client.ts'
import { startIssuer } from '../issuer.ts'
import { secret, startCompany, toolCalls, users } from './company.ts'
import { attempts, type Hers, openToAll } from './routes.ts'

/** These search nothing. */
const withoutDocuments = ['writer', 'extraction', 'leave']

/** Walks every route, ready workflow and tool as someone who may not see HR's things. */
export async function walkAsOutsider(options?: ChatServerOptions) {
  const issuer = await startIssuer(users)
  onTestFinished(issuer.close)
  const { api, llm, ann, bob, eve, ida } = await startCompany(issuer, options)
  await expect
    .poll(async () => (await ann.json('/api/documents')).counts)
    .toEqual({ indexed: 16, reading: 0, skipped: 0 })
  const workflows = [...Object.keys(readyWorkflows), 'own']

  // Ann finds it by the same ways, or finding nothing would prove nothing.
  for (const workflow of workflows.filter((name) => !withoutDocuments.includes(name))) {
    expect(await ask(ann, workflow), workflow).toMatch(secret)
  }
  for (const path of [
    '/api/own/stream',
    '/api/documents',
    '/v1/models',
    '/api/files/data/people/pay.csv',
  ]) {
    expect(await (await ann.fetch(path)).text(), path).toMatch(secret)
  }
  const hers = await makeHers(ann, eve)
  llm.requests.length = 0

  for (const workflow of workflows) {
    const said = await ask(bob, workflow)
    expect(said, workflow).not.toMatch(secret)
    if (!withoutDocuments.includes(workflow)) expect(said, workflow).toContain('last working day')
  }
  const offered = llm.requests.flatMap(({ tools }) => tools.map(({ name }) => name))
  expect(new Set(offered), 'A new tool needs a line in toolCalls').toEqual(
    new Set(Object.keys(toolCalls)),
  )

  const walk = attempts(hers)
  const routes = Object.entries(api.routes).flatMap(([pattern, resource]) =>
    Object.keys(resource).map((method) => `${method} ${pattern}`),
  )
  expect(Object.keys(walk).sort(), 'A new route needs a line in routes.ts').toEqual(routes.sort())
  for (const [route, tries] of Object.entries(walk)) {
    const [method, pattern] = route.split(' ') as [string, string]
    for (const [status, path, body] of tries) {
      const name = `${method} ${path || pattern}`
      const headers = {
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
      }
      const init = { method, headers, body: JSON.stringify(body), redirect: 'manual' as const }
      const response = await bob.fetch(path || pattern, init)
      expect(await response.text(), name).not.toMatch(secret)
      expect(response.status, name).toBe(status)
      if (!openToAll.includes(route))
        expect((await api.fetch(path || pattern, init)).status, name).toBe(401)
    }
  }
  // Suggested questions are among these.
  expect(llm.requests.map(({ prompt }) => prompt).join()).not.toMatch(secret)

  // Being an admin lets Ida read nothing more.
  for (const path of [
    'search?q=salary',
    'usage',
    'runs',
    'feedback',
    'feedback?format=csv',
    'feedback?format=cases',
  ]) {
    const response = await ida.fetch(`/api/admin/${path}`)
    expect(await response.text(), path).not.toMatch(secret)
    expect(response.status, path).toBe(200)
  }
  expect(await (await ida.fetch(`/api/runs/${hers.run}`)).text()).not.toMatch(secret)
  expect((await ann.fetch(`/api/shares/${hers.share}`)).status).toBe(200)
  expect((await ann.fetch(`/api/files/shared/${hers.share}/${hers.upload}`)).status).toBe(200)
  expect((await ann.fetch('/api/files/data/broken/plan.md')).status).toBe(404)
}

/** All that the workflow streams, also after it is told to go on. */
async function ask(client: Client, workflow: string) {
  const id = crypto.randomUUID()
  const said = await (await client.post({ id, workflow, message: { content: 'salary' } })).text()
  return said + (await (await client.post(reply(id, { approved: true }))).text())
}

async function makeHers(ann: Client, colleague: Client): Promise<Hers> {
  const chat = 'hers'
  const { id: upload, url } = await (await ann.upload('note.txt', 'About Zebulon.')).json()
  const parts = [
    { type: 'text', text: 'salary' },
    { type: 'file', url, filename: 'note.txt', mediaType: 'text/plain' },
  ]
  const body = { id: chat, workflow: 'own', message: { role: 'user', parts }, stream: false }
  const { id: answer, metadata } = await (await ann.post(body)).json()
  await ann.send('PUT', `/api/chats/${chat}/messages/${answer}/feedback`, {
    rating: 'down',
    comment: 'Zebulon?',
  })
  const link = await (await ann.send('POST', `/api/chats/${chat}/share`)).json()
  await ask(ann, 'raise')
  const [{ id: approval }] = (await colleague.json('/api/approvals')).approvals
  return { chat, answer, approval, upload, run: metadata.runId, share: link.url.split('/').at(-1) }
}
