import { expect, it } from 'vitest'
import { echo } from '../../test/chat-workflows.ts'
import { startApi } from '../../test/start-api.ts'
import { temporaryProject } from '../../test/temporary-folder.ts'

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
