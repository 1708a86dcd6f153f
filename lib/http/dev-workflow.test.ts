import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { refusal, textOf } from '../../test/client.ts'
import { startApi } from '../../test/start-api.ts'
import { temporaryProject } from '../../test/temporary-folder.ts'
import { createWorkflow, startAgentEvent, stopAgentEvent } from '../index.ts'

const route = '/api/dev/files/workflow'
const file = 'src/app/workflow.ts'

const saying = (result: string): string => `
import { createWorkflow, startAgentEvent, stopAgentEvent } from 'flowhost'

export function workflowFactory() {
  const workflow = createWorkflow()
  workflow.handle([startAgentEvent], () => stopAgentEvent.with({ result: '${result}' }))
  return workflow
}`

function original() {
  const workflow = createWorkflow()
  workflow.handle([startAgentEvent], () => stopAgentEvent.with({ result: 'Old' }))
  return workflow
}

async function serve({
  devMode = true,
  files = { [file]: saying('Old') } as Record<string, string>,
} = {}) {
  temporaryProject(files)
  const api = await startApi({ workflow: original, uiConfig: { devMode } })
  const answer = async () => textOf(await (await api.post({ message: 'Hi', stream: false })).json())
  return { api, answer, put: (body: unknown) => api.send('PUT', route, body) }
}

it('reads the file, saves a new one, and answers the next message with it', async () => {
  const { api, answer, put } = await serve()
  const read = await api.json(route)
  expect(read).toMatchObject({ content: saying('Old'), file_path: file })
  expect(await answer()).toBe('Old')

  const response = await put({ ...read, content: saying('New') })
  expect(await response.json()).toMatchObject({ content: saying('New') })
  expect(await answer()).toBe('New')
})

it('refuses code that does not compile, with its position', async () => {
  const { answer, put } = await serve()
  expect(await refusal(put({ content: saying("It's") }))).toMatchObject({
    status: 400,
    code: 'invalid_workflow',
    message: expect.stringContaining(`${file}:6:`),
    problems: [{ file, line: 6 }],
  })
  expect(readFileSync(file, 'utf8')).toBe(saying('Old'))
  expect(await answer()).toBe('Old')
})

it.each([
  [{ code: 'x' }, 400, 'invalid_request'],
  [{ content: saying('New'), expected_last_modified: 1 }, 409, 'file_changed'],
])('refuses the body %#', async (body, status, code) => {
  const { put } = await serve()
  expect(await refusal(put(body))).toMatchObject({ status, code })
})

it('creates no file where there is none', async () => {
  const { put } = await serve({ files: {} })
  expect(await refusal(put({ content: saying('New') }))).toMatchObject({
    status: 404,
    code: 'workflow_file_not_found',
  })
})

it('is not there outside dev mode', async () => {
  const { api, put } = await serve({ devMode: false })
  expect((await api.fetch(route)).status).toBe(404)
  expect((await put({ content: saying('New') })).status).toBe(404)
})
