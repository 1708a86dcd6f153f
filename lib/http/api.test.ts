import { request } from 'node:http'
import fc from 'fast-check'
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest'
import { echo } from '../../test/chat-workflows.ts'
import { refusal } from '../../test/client.ts'
import { startApi } from '../../test/start-api.ts'
import { temporaryProject } from '../../test/temporary-folder.ts'
import { withoutSecrets } from '../core/log.ts'

beforeEach(() => void temporaryProject({ 'output/a.txt': 'text' }))
afterEach(() => void vi.unstubAllEnvs())

/** `fetch` does not let a caller choose the Host header. */
function statusWithHost(url: string, host: string) {
  return new Promise((resolve, reject) => {
    request(`${url}/api/config`, { headers: { host } }, (response) =>
      resolve(response.resume().statusCode),
    )
      .on('error', reject)
      .end()
  })
}

describe('the API key', () => {
  it('guards every route but health, as a bearer token or traded for a cookie', async () => {
    vi.stubEnv('FLOWHOST_API_KEY', 'open-sesame')
    const api = await startApi({ workflow: echo })
    for (const [pattern, resource] of Object.entries(api.routes)) {
      if (['/api/health', '/api/session', '/api/events/:token'].includes(pattern)) continue
      for (const method of Object.keys(resource)) {
        const response = api.with({ authorization: 'Bearer wrong' }).fetch(pattern, { method })
        expect(await refusal(response), pattern).toMatchObject({
          status: 401,
          code: 'api_key_required',
        })
      }
    }
    expect(await api.json('/api/health')).toEqual({ status: 'ok' })
    expect(
      (await api.with({ authorization: 'Bearer open-sesame' }).post({ message: 'hi' })).status,
    ).toBe(200)

    expect((await api.send('POST', '/api/session', { key: 'wrong' })).status).toBe(401)
    const [cookie = ''] = (
      await api.send('POST', '/api/session', { key: 'open-sesame' })
    ).headers.getSetCookie()
    expect(cookie).toMatch(/HttpOnly/)
    expect(cookie).not.toContain('sesame')
    const browser = api.with({ cookie: cookie.split(';')[0]! })
    expect((await browser.fetch('/api/files/output/a.txt')).status).toBe(200)
  })

  it('never reaches the log, and nor does a database password', () => {
    vi.stubEnv('FLOWHOST_API_KEY', 'open-sesame')
    expect(withoutSecrets('open-sesame at postgres://app:pw@db/x')).toBe(
      '*** at postgres://app:***@db/x',
    )
  })
})

describe('the auth hook', () => {
  it('refuses with null, and gives the factory its user', async () => {
    const workflow = vi.fn<(...args: unknown[]) => ReturnType<typeof echo>>(echo)
    const auth = async (request: Request) =>
      request.headers.has('x-user') ? { id: 'u', role: 'admin' } : null
    const api = await startApi({ workflow, auth })
    expect(await refusal(api.fetch('/api/files/output/a.txt'))).toMatchObject({ status: 401 })
    await api.with({ 'x-user': '1' }).ask({ message: 'hi' })
    expect(workflow.mock.lastCall?.[1]).toMatchObject({ user: { id: 'u', role: 'admin' } })
  })

  it.each([
    ['throws', () => Promise.reject(new Error('secret')), /log has the cause/],
    ['returns no id', () => ({}) as never, /must return/],
  ])('lets nobody in when it %s', async (_name, auth, message) => {
    const api = await startApi({ workflow: echo, auth })
    expect(await refusal(api.post({ message: 'hi' }))).toMatchObject({
      status: 500,
      message: expect.stringMatching(message),
    })
  })
})

describe('origins', () => {
  it('may change state only if they are our own or listed in cors', async () => {
    const api = await startApi({ workflow: echo, cors: ['https://app.example'] })
    const post = (origin: string) => api.with({ origin }).post({ message: 'hi' })
    for (const origin of ['https://other.example', 'null', 'http://127.0.0.1:1']) {
      expect(await refusal(post(origin))).toMatchObject({ status: 403, code: 'foreign_origin' })
    }
    expect((await post(api.url)).status).toBe(200)
    const { status, headers } = await post('https://app.example')
    expect([status, headers.get('access-control-allow-origin')]).toEqual([
      200,
      'https://app.example',
    ])
    expect(headers.get('access-control-expose-headers')).toContain('X-Chat-Id')
  })

  it('get a preflight answer without credentials', async () => {
    const api = await startApi({ workflow: echo, cors: 'https://app.example', auth: () => null })
    const preflight = async (origin: string) => {
      const headers = { origin, 'access-control-request-headers': 'authorization' }
      return (await api.fetch('/api/chat', { method: 'OPTIONS', headers })).headers
    }
    expect((await preflight('https://app.example')).get('access-control-allow-headers')).toBe(
      'authorization',
    )
    expect((await preflight('https://other.example')).has('access-control-allow-origin')).toBe(
      false,
    )
  })

  it('cannot edit code in dev mode, even when cors allows them', async () => {
    const api = await startApi({ workflow: echo, cors: '*', uiConfig: { devMode: true } })
    const put = api
      .with({ origin: 'https://app.example' })
      .send('PUT', '/api/dev/files/workflow', {})
    expect(await refusal(put)).toMatchObject({ status: 403 })
  })

  it('on loopback need a local Host, or one that is listed', async () => {
    vi.stubEnv('FLOWHOST_ALLOWED_HOSTS', 'Chat.example, b.example')
    const { url } = await startApi({ workflow: echo })
    const hosts = [
      'localhost:1',
      '[::1]:1',
      'chat.example',
      'b.example:443',
      'other.example',
      '127.0.0.1.example',
    ]
    expect(await Promise.all(hosts.map((host) => statusWithHost(url, host)))).toEqual([
      200, 200, 200, 200, 403, 403,
    ])
  })
})

it('answers any JSON body with a stream or a refusal, never a fault', async () => {
  const api = await startApi({ workflow: echo })
  const or = <T>(usual: fc.Arbitrary<T>) =>
    fc.oneof({ arbitrary: usual, weight: 8 }, fc.jsonValue({ maxDepth: 2 }))
  const optional = { requiredKeys: [] }
  const type = fc.constantFrom(
    'text',
    'file',
    'data-file',
    'data-artifact',
    'data-human_response',
    'image_url',
  )
  const string = fc.string({ unit: 'binary', maxLength: 8 })
  const part = fc.record({
    type,
    text: or(string),
    url: or(string),
    mediaType: or(fc.constant('image/png')),
    data: fc.jsonValue({ maxDepth: 2 }),
  })
  const id = or(fc.constantFrom('a', 'b', 'c'))
  const role = or(fc.constantFrom('user', 'user', 'assistant', 'system'))
  const message = fc.record(
    {
      id,
      role,
      parts: or(fc.array(part, { maxLength: 3 })),
      content: or(string),
      metadata: fc.jsonValue({ maxDepth: 2 }),
    },
    optional,
  )
  const body = fc.record(
    { id, message: or(message), messages: or(fc.array(message, { maxLength: 4 })), parentId: id },
    optional,
  )

  let served = 0
  const property = fc.asyncProperty(body, async (body) => {
    const response = await api.post(body)
    const text = await response.text()
    expect(response.status, text).toBeLessThan(500)
    expect(text).toMatch(response.ok ? /"finish"/ : /^{"error":{"code":"\w+","message":".+"}}$/)
    if (response.ok) served++
  })
  await fc.assert(property, { seed: 3, numRuns: 1000 })
  expect(served).toBeGreaterThan(50)
})
