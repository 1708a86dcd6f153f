import { writeFileSync } from 'node:fs'
import { expect, it, onTestFinished, vi } from 'vitest'
import { echo } from '../../test/chat-workflows.ts'
import { startApi } from '../../test/start-api.ts'
import { temporaryProject } from '../../test/temporary-folder.ts'
import { emlFile } from '../documents/fixtures/mail.ts'
import { sample } from '../documents/fixtures/samples.ts'
import { registerReader } from '../documents/index.ts'

it('gives the text of a file to those who may have the file', async () => {
  const page = '<h1>Pay</h1><p>It is <b>due</b>.</p>'
  temporaryProject({
    'data/a.html': page,
    'data/hr/a.html': page,
    'data/broken.docx': 'no Word file',
    'data/scan.pdf': '%PDF-',
  })
  const server = await startApi({
    workflow: echo,
    auth: (request) => ({ id: request.headers.get('x-user') ?? 'ann' }),
    access: { documents: { 'hr/': ['hr'] } },
    uiConfig: { enableFileUpload: true },
  })
  const response = await server.fetch('/api/files/data/a.html?as=text')
  const sections = [{ text: 'Pay\n\nIt is due.', metadata: { heading_path: 'Pay' } }]
  expect(await response.json()).toEqual({ sections, problems: [] })
  const headers = { 'If-None-Match': response.headers.get('etag')! }
  expect((await server.fetch('/api/files/data/a.html?as=text', { headers })).status).toBe(304)
  expect(await server.json('/api/files/data/broken.docx?as=text')).toEqual({
    sections: [],
    problems: [expect.stringContaining('damaged')],
  })

  const { url } = await (await server.upload('mine.html', page)).json()
  expect(await server.json(`${url}?as=text`)).toMatchObject({ sections })
  const paths = [url, '/api/files/data/hr/a.html', '/api/files/data/hr', '/api/files/data/scan.pdf']
  const bob = server.with({ 'x-user': 'bob' })
  const refused = await Promise.all(paths.map((path) => bob.fetch(`${path}?as=text`)))
  expect(refused.map(({ status }) => status)).toEqual([404, 404, 404, 400])
})

it('takes the text of pictures from the index, and runs no OCR', async () => {
  const file = sample('odp', 'pictures')
  const rows = Array.from({ length: 200 }, (_, at) => `plant${at} | ${at}`)
  const seen = `${'Only the index has these words. '.repeat(150)}End.\n\nname | size\n${rows.join('\n')}`
  const pictures = [1, 2].map((slide) => ({
    text: slide === 1 ? seen : 'A second picture',
    metadata: { slide_number: slide, ocr: true },
  }))
  const stopStandingIn = registerReader('.odp', () => pictures)
  onTestFinished(stopStandingIn)
  temporaryProject({ 'data/a.odp': file, 'output/a.odp': file })
  const server = await startApi({ workflow: echo, uiConfig: { enableFileUpload: true } })
  const { url } = await (await server.upload('mine.odp', file)).json()
  await expect.poll(async () => (await server.json('/api/documents')).counts.indexed).toBe(1)
  stopStandingIn()

  for (const path of ['/api/files/data/a.odp', url]) {
    const response = await server.fetch(`${path}?as=text`)
    const { sections, problems } = await response.json()
    expect(sections.map(({ metadata }) => metadata.slide_number)).toEqual([1, 1, 2, 2])
    expect([sections[1].text, sections[3].text, problems]).toEqual([seen, 'A second picture', []])
    expect(response.headers.has('etag')).toBe(true)
  }

  writeFileSync('data/a.odp', Buffer.concat([file, Buffer.from('changed')]))
  for (const folder of ['output', 'data']) {
    const response = await server.fetch(`/api/files/${folder}/a.odp?as=text`)
    expect(response.headers.get('cache-control')).toBe('no-store')
    expect(await response.json()).toMatchObject({
      sections: { length: 2 },
      problems: [expect.stringContaining('once the file is indexed')],
    })
  }
})

it('lets a text with a lasting warning be cached, and gives no advice about settings', async () => {
  vi.stubEnv('OCR_LANGUAGES', 'none')
  onTestFinished(() => void vi.unstubAllEnvs())
  temporaryProject({
    'output/a.eml': emlFile('Hi', 'Body', { 'run.exe': 'MZ' }),
    'output/a.odp': sample('odp', 'pictures'),
  })
  const server = await startApi({ workflow: echo })
  const response = await server.fetch('/api/files/output/a.eml?as=text')
  expect((await response.json()).problems).toEqual([expect.stringContaining('run.exe')])
  expect(response.headers.has('etag')).toBe(true)
  expect((await server.json('/api/files/output/a.odp?as=text')).problems).toEqual([
    expect.stringMatching(/OCR, which is off\.$/),
  ])
})
