import { afterEach, beforeEach, expect, it, vi } from 'vitest'
import { agent, fallback } from '../../lib/index.ts'
import { scriptedModel } from '../../lib/testing/index.ts'
import { echo, oneStep } from '../chat-workflows.ts'
import { refusal } from '../client.ts'
import { startWithStaff } from '../staff.ts'
import { temporaryProject } from '../temporary-folder.ts'

// Usage is by day, and midnight must not fall inside a test.
beforeEach(() => {
  temporaryProject()
  vi.useFakeTimers({
    toFake: ['Date'],
    now: Date.parse('2030-01-31T12:00Z'),
    shouldAdvanceTime: true,
  })
})
afterEach(() => {
  vi.useRealTimers()
  vi.unstubAllEnvs()
})

const using = (model: string, inputTokens: number, outputTokens: number, text = 'Yes') =>
  scriptedModel(() => ({ text, usage: { inputTokens, outputTokens } }), { model })

it('counts tokens under each model and an answer once, and keeps no text after the chat has gone', async () => {
  vi.stubEnv('FLOWHOST_API_KEY', 'key')
  const down = scriptedModel(() => ({ error: 'No' }), { model: 'down' })
  const [router, main] = [using('router', 10, 1), using('main "2"', 200, 20)]
  const { api, ...staff } = await startWithStaff({
    llm: using('suggester', 5, 5, '["More?"]'),
    workflows: {
      routed: oneStep(async (prompt) => {
        await router.complete({ prompt })
        // A workflow inside a step counts too.
        await agent({ llm: fallback(down, main) }).run(prompt)
      }),
      silent: () => agent({ llm: scriptedModel(() => 'Yes', { model: 'silent' }) }),
      broken: oneStep((input) => Promise.reject(new Error(input))),
    },
  })
  const key = { authorization: 'Bearer key' }
  const [ann, ida] = [staff.ann.with(key), staff.ida.with(key)]
  await ann.ask({ id: 'chat', message: 'Private words' })
  await ann.ask({ id: 'chat', message: 'Private words again' })
  await ann.post({ workflow: 'silent', message: 'Private words', stream: false })
  const { runId } = await ann.ask({ workflow: 'broken', message: 'Private words' })
  await ann.send('DELETE', '/api/chats/chat')

  const { rows } = await ida.json('/api/admin/usage')
  expect(rows).toMatchObject([
    { workflow: 'broken', model: null, questions: 1, failures: 1, day: '2030-01-31' },
    {
      model: 'main "2"',
      inputTokens: 400,
      outputTokens: 40,
      questions: 2,
      answers: 2,
      failures: 0,
    },
    {
      model: 'router',
      inputTokens: 20,
      outputTokens: 2,
      questions: 0,
      user: 'ann',
      userName: 'ANN',
    },
    { model: 'suggester', inputTokens: 10, answers: 0 },
    { model: 'silent', inputTokens: 0, unknownCalls: 1, answers: 1 },
  ])
  expect((await ida.json('/api/admin/usage?from=2030-02-01&to=2030-02-02')).rows).toEqual([])
  expect(await refusal(ida.fetch('/api/admin/usage?to=2030-02-31'))).toMatchObject({ status: 400 })
  const failed = await ida.json('/api/admin/runs')
  expect(failed).toMatchObject({
    runs: [{ id: runId, errorCode: 'workflow_error', origin: null }],
    nextCursor: null,
  })

  expect((await ida.json('/api/admin/runs?kind=background')).runs).toEqual([])

  const metrics = await (await api.with(key).fetch('/api/metrics')).text()
  expect(metrics).toContain(
    'flowhost_input_tokens_total{workflow="routed",model="main \\"2\\""} 400\n',
  )
  expect(metrics).toContain('flowhost_runs{status="running"} 0\n')
  expect((await api.fetch('/api/metrics')).status).toBe(401)
  expect(JSON.stringify([rows, failed, metrics])).not.toContain('Private')
})

it("refuses a user who has used the day's tokens, until the next day", async () => {
  const { ann, bob } = await startWithStaff({
    workflow: () => agent({ llm: using('main', 50, 10) }),
    limits: { tokensPerUserPerDay: 100 },
  })
  await ann.ask({ id: 'chat', message: 'One' })
  await ann.ask({ id: 'chat', message: 'Two' })
  await ann.send('DELETE', '/api/chats/chat')
  const refused = await ann.post({ id: 'other', message: 'Three' })
  expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(11 * 3600)
  expect(await refusal(refused)).toMatchObject({ status: 429, code: 'token_limit' })
  const completion = { model: 'default', messages: [{ role: 'user', content: 'Three' }] }
  expect((await ann.send('POST', '/v1/chat/completions', completion)).status).toBe(429)
  expect((await ann.json('/api/chats')).chats).toEqual([])
  expect((await bob.ask({ message: 'One' })).text).toBe('Yes')

  vi.setSystemTime(Date.parse('2030-02-01T00:00Z'))
  expect((await ann.ask({ message: 'Four' })).text).toBe('Yes')
})

it('gives metrics to admins, and to no one where there are none', async () => {
  const { ida, api } = await startWithStaff({ workflow: echo })
  expect((await ida.fetch('/api/metrics')).headers.get('content-type')).toContain('version=0.0.4')
  await api.close()
  const open = await startWithStaff({ workflow: echo, auth: undefined, access: {} })
  expect((await open.api.fetch('/api/metrics')).status).toBe(404)
})
