import { readFileSync } from 'node:fs'
import { beforeEach, expect, it, vi } from 'vitest'
import { temporaryProject } from '../../../test/temporary-folder.ts'
import { importOptionalPeer } from '../../core/optional-peer.ts'
import { withScope } from '../../core/scope.ts'
import { documentGenerator } from './document-generator.ts'
import { interpreter } from './interpreter.ts'
import { callSingleTool } from './tool-loop.ts'

vi.mock('../../core/optional-peer.ts', { spy: true })

const upload = `${'a'.repeat(32)}.csv`
const logs = { stdout: [], stderr: [] }
const saved = (url = '') => readFileSync(url.replace(/^.*\/api\/files\//, ''), 'utf8')

beforeEach(
  () => void temporaryProject({ [`output/uploads/${upload}`]: 'a,b', 'output/uploads/other': 'c' }),
)

/** Stands in for E2B's client, whose service is hosted. */
function useSandbox(runCode: () => Promise<unknown>) {
  const sandbox = { runCode, files: { write: vi.fn() }, kill: vi.fn(async () => {}) }
  vi.mocked(importOptionalPeer).mockResolvedValueOnce({ Sandbox: { create: () => sandbox } })
  return sandbox
}

it('writes Markdown as a document, in which HTML stays text', async () => {
  const originalContent = '| a |\n| - |\n| 1 |\n\n<b>bold</b>'
  const link = await documentGenerator().call({ originalContent, fileName: 'reports/herd.html' })
  expect(link).toBe('URL: /api/files/output/herd.html')
  expect(saved(String(link))).toMatch(/<td>1<\/td>.*&lt;b&gt;bold/s)
})

it("runs code beside the chat's own files, saves its charts and stops the sandbox", async () => {
  const results = [{ png: btoa('picture') }, { svg: '<svg/>' }, { text: '2' }]
  const sandbox = useSandbox(async () => ({ text: '2', logs, results }))
  const output = await withScope({ uploadIds: [upload] }, async () => {
    const python = interpreter({ apiKey: 'key' })
    expect(python.metadata.description).toContain(upload)
    return python.call({ code: '1 + 1' })
  })
  expect(output).toMatchObject({ isError: false, text: '2' })
  const charts = 'extraResult' in output ? output.extraResult : []
  expect(charts.map(({ url }) => saved(url))).toEqual(['picture', '<svg/>'])
  expect(sandbox.files.write.mock.calls).toEqual([[upload, new TextEncoder().encode('a,b').buffer]])
  expect(sandbox.kill).toHaveBeenCalledOnce()
})

it('tells the model what its code raised', async () => {
  useSandbox(async () => ({ logs, results: [], error: { name: 'NameError', value: 'x' } }))
  const output = await interpreter({ apiKey: 'key' }).call({ code: 'x' })
  expect(output).toMatchObject({ isError: true, text: 'NameError: x' })
})

it('stops the sandbox when the run is cancelled', async () => {
  const run = new AbortController()
  const sandbox = useSandbox(() => new Promise(() => run.abort(new Error('Stopped'))))
  const call = withScope({ signal: run.signal }, () =>
    interpreter({ apiKey: 'key' }).call({ code: '' }),
  )
  await expect(call).rejects.toThrow('Stopped')
  expect(sandbox.kill).toHaveBeenCalledOnce()
})

it('names the key or the package that the interpreter lacks', async () => {
  expect(() => interpreter({ apiKey: '' })).toThrow('apiKey')
  const { importOptionalPeer: load } = await vi.importActual<{
    importOptionalPeer: typeof importOptionalPeer
  }>('../../core/optional-peer.ts')
  // A developer may have the real package, which would call E2B.
  vi.mocked(importOptionalPeer).mockImplementationOnce((name, purpose) =>
    load(`${name}-absent`, purpose),
  )
  const call = { id: '1', name: 'interpreter', input: { code: '1' } }
  const { content } = await callSingleTool(interpreter({ apiKey: 'key' }), call)
  expect(content).toContain('npm install @e2b/code-interpreter')
})
