import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { type AddressInfo, createServer } from 'node:net'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { beforeEach, describe, expect, it, onTestFinished } from 'vitest'
import { echo, oneStep } from '../../test/chat-workflows.ts'
import { Client, refusal } from '../../test/client.ts'
import { modelForTest } from '../../test/model-for-test.ts'
import { temporaryProject } from '../../test/temporary-folder.ts'
import { libraryRoot, packageRoot } from '../core/package-root.ts'
import { agent, ChatServer, type ChatServerOptions } from '../index.ts'

beforeEach(() => void temporaryProject({ 'output/予算 50% #2.txt': 'text' }))

async function start(options: ChatServerOptions) {
  const { url, close } = await new ChatServer({ port: 0, quiet: true, ...options }).start()
  onTestFinished(close)
  return Object.assign(new Client(url), { close })
}

describe('through Next', () => {
  it('serves the page, chats and files, and refuses with a reason', async () => {
    const server = await start({ workflow: echo })
    expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/)
    expect((await server.fetch('/')).headers.get('content-type')).toMatch(/text\/html/)
    expect((await server.ask({ message: 'hi' })).text).toBe('You said hi')
    const file = `/api/files/output/${encodeURIComponent('予算 50% #2.txt')}`
    expect(await (await server.fetch(file)).text()).toBe('text')

    expect(await refusal(server.fetch('/api/chat'))).toMatchObject({ status: 405 })
    expect(await refusal(server.fetch('/api/dev/files/workflow'))).toMatchObject({ status: 404 })
    const oversized = server.post({ message: 'x'.repeat(30 * 2 ** 20) })
    expect(await refusal(oversized)).toMatchObject({ status: 413 })

    await server.close()
    await expect(server.fetch('/api/health')).rejects.toThrow()
  })

  it('keeps two servers in one process apart', async () => {
    const [one, two] = [
      await start({ workflow: oneStep(() => '1') }),
      await start({ workflow: oneStep(() => '2') }),
    ]
    expect([
      (await one.ask({ message: 'hi' })).text,
      (await two.ask({ message: 'hi' })).text,
    ]).toEqual(['1', '2'])
  })

  it.each(['Stop', 'a disconnect with no chat id'])(
    'aborts the model request on %s',
    async (how) => {
      const model = await modelForTest([{ text: 'so far', end: 'hang' }])
      const server = await start({ workflow: () => agent({ llm: model.llm }) })
      const events = await server.open({ id: how === 'Stop' ? 'chat' : undefined, message: 'hi' })
      await events.untilText('so far')
      await (how === 'Stop' ? server.cancel('chat') : events.disconnect())
      await expect.poll(() => model.requests[0]?.aborted).toBe(true)
      await expect.poll(() => server.texts(events.chatId)).toEqual(['hi', 'so far'])
    },
  )

  it('keeps dev routes from requests that came through a proxy', async () => {
    writeFileSync('workflow.ts', 'export default () => {}')
    const server = await start({
      workflow: echo,
      uiConfig: { devMode: true, workflowFile: 'workflow.ts' },
    })
    const proxied = server.with({
      'x-forwarded-for': '127.0.0.1',
      'x-flowhost-connection': '{"local":true}',
    })
    expect((await server.fetch('/api/dev/files/workflow')).status).toBe(200)
    expect((await proxied.fetch('/api/dev/files/workflow')).status).toBe(403)
  })
})

describe('a program', () => {
  function run(code: string, env: Record<string, string> = {}) {
    const library = pathToFileURL(join(libraryRoot, 'index.ts'))
    writeFileSync(
      'main.mts',
      `import * as flowhost from '${library}'\nconst { ChatServer } = flowhost\n${code}`,
    )
    const args = ['--import', join(packageRoot, 'node_modules/tsx/dist/loader.mjs'), 'main.mts']
    return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
      execFile(
        process.execPath,
        args,
        { env: { ...process.env, ...env } },
        (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
      )
    })
  }

  it('whose port is in use, as .env says, ends with one line', async () => {
    const taken = createServer().listen(0, '127.0.0.1')
    await once(taken, 'listening')
    onTestFinished(() => void taken.close())
    const { port } = taken.address() as AddressInfo
    writeFileSync('.env', `PORT=${port}`)
    expect(await run('new ChatServer({ workflow() {} }).start()')).toMatchObject({
      code: 1,
      stderr: `Port ${port} is already in use. Stop what is using it, or set PORT to another.\n`,
    })
  })

  it('with a bad option ends with one line', async () => {
    expect(await run('await new ChatServer({ workflow: {} }).start()')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^Bad option\. workflow: Give a function.*\n$/),
    })
  })

  it("outlives a step's stray errors, has no dev mode in production, and exits once closed", async () => {
    const { code, stdout } = await run(
      `const workflow = () => flowhost.createWorkflow().handle([flowhost.startAgentEvent], async () => {
        void Promise.reject(new Error('floating'))
        await new Promise((resolve) => setTimeout(() => { resolve(0); throw new Error('stray') }))
        return flowhost.stopAgentEvent.with({ result: 'still here' })
      })
      const { url, close } = await new ChatServer({ workflow, port: 0, uiConfig: { devMode: true } }).start()
      console.log(await (await fetch(url + '/api/chat', { method: 'POST', body: '{"message":"hi"}' })).text())
      console.log('dev', (await fetch(url + '/api/dev/files/workflow', { method: 'PUT' })).status)
      await close()`,
      { NODE_ENV: 'production' },
    )
    expect(code).toBe(0)
    expect(stdout).toMatch(/still here[^]*dev 404/)
    expect(stdout).toMatch(/^Flowhost is ready at /)
  })
})

it.each([
  [{}, /Give a "workflow"/],
  [{ workflow: echo, port: 'eighty' }, /port: Give a whole number/],
  [{ workflow: echo, limits: { bodyByte: 1 } }, /bodyByte/],
  [{ workflow: echo, cors: ['app.example'] }, /cors\[0\]: Give an origin/],
  [{ workflows: { a: { title: 'A' } } }, /workflows\.a\.factory/],
])('names the bad option in %j', (options, message) => {
  expect(() => new ChatServer(options as ChatServerOptions)).toThrow(message)
})
