import { readFileSync, symlinkSync } from 'node:fs'
import { get } from 'node:http'
import { text } from 'node:stream/consumers'
import { parse } from 'content-disposition'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { echo, oneStep } from '../../test/chat-workflows.ts'
import { refusal } from '../../test/client.ts'
import { runCommand } from '../../test/run-command.ts'
import { startApi } from '../../test/start-api.ts'
import { temporaryFolder, temporaryProject } from '../../test/temporary-folder.ts'
import { documentChat } from '../../workflows/index.ts'
import { ingestCommand } from '../cli/ingest.ts'
import {
  createWorkflow,
  getStoredFilePath,
  openIndex,
  startAgentEvent,
  stopAgentEvent,
} from '../index.ts'

async function withFiles() {
  temporaryProject({
    'data/a/notes.md': 'from a',
    'data/b/notes.md': 'from b',
    'data/.env': 'SECRET',
    'data/.git/config': 'SECRET',
    'data-private/key.txt': 'SECRET',
    'storage/state.txt': 'SECRET',
    'output/digits.txt': '0123456789',
    'output/empty.txt': '',
    'output/page.html': '<script>alert(1)</script>',
    'output/image.svg': '<svg onload="alert(1)"/>',
  })
  symlinkSync('../data-private/key.txt', 'data/outside.txt')
  symlinkSync('../data-private', 'data/outside')
  symlinkSync('.env', 'data/hidden.txt')
  symlinkSync('a/notes.md', 'data/inside.md')
  return startApi({ workflow: echo })
}

/** `fetch` would tidy the path before sending it. */
function getAsTyped(url: string, path: string) {
  return new Promise<{ status?: number; body: string }>((resolve, reject) => {
    get(url, { path }, async (response) => {
      resolve({ status: response.statusCode, body: await text(response) })
    }).on('error', reject)
  })
}

describe('files', () => {
  it('are served with their type, length and ETag', async () => {
    const api = await withFiles()
    const response = await api.fetch('/api/files/data/b/notes.md')
    expect(await response.text()).toBe('from b')
    expect(response.headers.get('content-type')).toBe('text/markdown; charset=utf-8')
    const headers = { 'if-none-match': response.headers.get('etag')! }
    expect((await api.fetch('/api/files/data/b/notes.md', { headers })).status).toBe(304)
    const head = await api.fetch('/api/files/output/digits.txt', { method: 'HEAD' })
    expect(head.headers.get('content-length')).toBe('10')
    expect(await (await api.fetch('/api/files/data/inside.md')).text()).toBe('from a')
    expect(await (await api.fetch('/api/files/output/empty.txt')).text()).toBe('')
  })

  it('cannot run script in our origin', async () => {
    const api = await withFiles()
    for (const name of ['page.html', 'image.svg']) {
      const { headers } = await api.fetch(`/api/files/output/${name}`)
      expect(headers.get('content-security-policy')).toMatch(/^sandbox;/)
      expect(headers.get('x-content-type-options')).toBe('nosniff')
    }
  })

  it('are refused outside the folders, and when hidden', async () => {
    const api = await withFiles()
    for (const path of [
      'data/../storage/state.txt',
      'data/%2e%2e/storage/state.txt',
      'data/..%2Fdata-private%2Fkey.txt',
      'data/..%5Cdata-private%5Ckey.txt',
      'data-private/key.txt',
      'storage/state.txt',
      'data/.env',
      'data/.git/config',
      'data/outside.txt',
      'data/outside/key.txt',
      'data/hidden.txt',
      'data/a',
      'data/',
      'data/a/notes.md%00.png',
      'data/%ff',
      `data/${'x'.repeat(5000)}`,
    ]) {
      const { status, body } = await getAsTyped(api.url, `/api/files/${path}`)
      expect([400, 404], path).toContain(status)
      expect(body).not.toContain('SECRET')
    }
  })

  it('never leak a secret or fail, whatever the path', async () => {
    const api = await withFiles()
    const piece = fc.constantFrom(
      ...'.. . / / %2e %2f %5c \\ %00 % %25 a notes.md outside key.txt data -private .env storage state.txt'.split(
        ' ',
      ),
    )
    const property = fc.asyncProperty(fc.array(piece, { maxLength: 9 }), async (pieces) => {
      const { status, body } = await getAsTyped(api.url, `/api/files/data/${pieces.join('')}`)
      expect(status).toBeLessThan(500)
      expect(body).not.toContain('SECRET')
    })
    await fc.assert(property, { seed: 1, numRuns: 400 })
  })

  it.each([
    ['bytes=2-4', 206, '234'],
    ['bytes=7-', 206, '789'],
    ['bytes=-2', 206, '89'],
    ['bytes=8-99', 206, '89'],
    ['bytes=-99', 200, '0123456789'],
    ['bytes=0-1,5-6', 200, '0123456789'],
    ['lines=1-2', 200, '0123456789'],
    ['bytes=10-', 416, expect.stringContaining('10 bytes')],
  ])('honour the range %s', async (range, status, body) => {
    const response = await (
      await withFiles()
    ).fetch('/api/files/output/digits.txt', { headers: { range } })
    expect([response.status, await response.text()]).toEqual([status, body])
  })

  it('send exactly the bytes that Content-Range names, whatever the range', async () => {
    const api = await withFiles()
    const property = fc.asyncProperty(fc.stringMatching(/^[-0-9, x]{0,7}$/), async (range) => {
      const headers = { range: `bytes=${range}` }
      const response = await api.fetch('/api/files/output/digits.txt', { headers })
      const body = await response.text()
      if (response.status === 416) return
      const [start = 0, end = 9] = response.headers.get('content-range')?.match(/\d+/g) ?? []
      expect(body).toBe('0123456789'.slice(Number(start), Number(end) + 1))
    })
    await fc.assert(property, { seed: 2, numRuns: 200 })
  })
})

describe('uploads', () => {
  const uiConfig = { enableFileUpload: true }

  it('are a 404 unless they are on', async () => {
    expect(await refusal((await withFiles()).upload('a.txt', 'text'))).toMatchObject({
      status: 404,
    })
  })

  it('keep two files of one name, with the name as typed', async () => {
    temporaryProject()
    const api = await startApi({ workflow: echo, uiConfig })
    const name = '予算 50% #2.v1.PDF'
    const uploads = [
      await (await api.upload(name, 'one')).json(),
      await (
        await api.send('POST', '/api/files', { name: `../${name}`, base64: btoa('two') })
      ).json(),
    ]
    for (const [index, upload] of uploads.entries()) {
      expect(upload).toMatchObject({
        name,
        size: 3,
        type: 'application/pdf',
        warning: { code: 'corrupt' },
      })
      const response = await api.fetch(upload.url)
      expect(await response.text()).toBe(['one', 'two'][index])
      expect(parse(response.headers.get('content-disposition')!).parameters.filename).toBe(name)
      expect(readFileSync(getStoredFilePath(upload), 'utf8')).toBe(['one', 'two'][index])
    }
    expect(() => getStoredFilePath({ id: '../../.env' })).toThrow(/not the id of an upload/)
  })

  it('are refused with a reason', async () => {
    temporaryProject()
    const api = await startApi({ workflow: echo, uiConfig, limits: { uploadBytes: 1000 } })
    const json = (body: object) => api.send('POST', '/api/files', body)
    const headers = { 'content-type': 'multipart/form-data; boundary=x' }
    expect((await api.upload('a.png', 'x'.repeat(1000))).status).toBe(200)
    for (const [response, status, message] of [
      [api.upload('a.png', 'x'.repeat(1001)), 413, /1000 bytes/],
      [api.upload('a.png', 'x'.repeat(200_000)), 413, /1000 bytes/],
      [api.upload('a.png', ''), 400, /empty/],
      [json({ name: 'a.png', base64: 'not base64!' }), 400, /base64/],
      [json({ name: ' ', base64: 'AAAA' }), 400, /name/],
      [api.fetch('/api/files', { method: 'POST', headers, body: 'junk' }), 400, /multipart/],
    ] as const) {
      expect(await refusal(response)).toMatchObject({
        status,
        message: expect.stringMatching(message),
      })
    }
  })

  it('are searchable in their own chat alone', async () => {
    temporaryProject()
    const workflow = oneStep(async (query) => {
      const found = await (await openIndex()).asRetriever().retrieve({ query })
      return found.map(({ node }) => node.text).join() || 'nothing'
    })
    const api = await startApi({ workflow, uiConfig })
    const { url } = await (await api.upload('code.txt', 'The locker code is 4711.')).json()
    const parts = [
      { type: 'file', url, mediaType: 'text/plain', filename: 'code.txt' },
      { type: 'text', text: 'locker code' },
    ]
    expect((await api.ask({ id: 'mine', message: { parts } })).text).toContain('4711')
    expect((await api.ask({ id: 'mine', message: 'locker' })).text).toContain('4711')
    expect((await api.ask({ id: 'other', message: 'locker code' })).text).toBe('nothing')
  })

  it('reach the model inside the request when they are images', async () => {
    temporaryProject()
    const workflow = () =>
      createWorkflow().handle([startAgentEvent], ({ data }) =>
        stopAgentEvent.with({ result: JSON.stringify(data.userInput) }),
      )
    const api = await startApi({ workflow, uiConfig })
    const { url } = await (await api.upload('a.png', 'png')).json()
    const { text } = await api.ask({
      message: { parts: [{ type: 'file', url, mediaType: 'image/png' }] },
    })
    expect(JSON.parse(text)).toEqual([
      { type: 'image_url', image_url: { url: `data:image/png;base64,${btoa('png')}` } },
    ])
  })
})

it('serves a cited file from another folder, and not its neighbours', async () => {
  const outside = temporaryFolder({ 'plan #1.txt': 'apple', '.secret': 'key' })
  temporaryProject()
  await runCommand(ingestCommand(), outside)
  const api = await startApi({ workflow: () => documentChat() })
  const [sources] = (await api.ask({ message: 'apple' })).data('data-sources')
  const { url } = sources.nodes[0]
  expect(await (await api.fetch(url)).text()).toBe('apple')
  expect((await api.fetch(url.replace(/[^/]+$/, '.secret'))).status).toBe(404)
})
