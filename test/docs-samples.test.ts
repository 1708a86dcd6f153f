// Every code block of the README and the docs is a whole module, and is type-checked. A `ts` block
// is also run, in a new project and on a scripted model, unless its fence says `ts no-run`. A server
// must answer a message, and a line that ends in `// => text` must print that text.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest'
import { Client, reply } from './client.ts'
import { root } from './docs/pages.ts'
import {
  blocks,
  bundleAll,
  samples,
  writeBlocks,
  writeNewProject,
  writeSamples,
} from './docs/samples.ts'
import { freePort } from './free-port.ts'
import { Program } from './packaging/program.ts'
import { type Script, startScriptedModel } from './scripted-model.ts'
import { typeErrors } from './type-errors.ts'

const answer = 'A cria is a young llama.'
/** What the model says to a sample that uses one of these, and so needs a certain form. */
const formalAnswers = {
  structuredOutput: '{"town":"Paris"}',
  judgeAnswer: '{"faithful":true,"relevant":true,"reason":"The passage says so."}',
  generateEventComponent: 'export default function Progress() { return <progress /> }',
}
const runnable = samples.filter(({ language, flag }) => language === 'ts' && flag !== 'no-run')
const isServer = ({ code }: { code: string }) => /\.start\(\)|\.listen\(|\bserve\(/.test(code)

const tutorial = samples.filter(({ page }) => page === 'docs/tutorial.md')
const atRestart = tutorial.findLast(({ path }) => path === 'src/app/workflow.ts')!
const lastStep = tutorial.at(-1)!
// The tutorial has a test of its own, below.
const others = runnable.filter((sample) => !tutorial.includes(sample))
/** What the samples of clients talk to. */
const plainServer = others.find((sample) => sample.page === 'docs/install.md' && isServer(sample))!

let folder: string
let bundle: string

beforeAll(async () => {
  // Inside the project, so that the samples find its packages.
  mkdirSync(join(root, '.cache'), { recursive: true })
  folder = mkdtempSync(join(root, '.cache', 'docs-samples-'))
  writeSamples(folder)
  // Most samples run in one project, so that its documents are read only once.
  for (const name of ['shared', 'my-app']) writeNewProject(join(folder, name))
  const files = [...others, lastStep].map(({ name, file }) => `${name}/${file}`)
  bundle = await bundleAll(folder, [...files, 'my-app/index.ts', `${atRestart.name}/index.ts`])
})

afterAll(() => rmSync(folder, { recursive: true, force: true }))

async function modelEnvironment(script: Script = () => answer) {
  const model = await startScriptedModel(script)
  onTestFinished(() => model.close())
  return { OPENAI_BASE_URL: model.url, MODEL: 'scripted', FORCE_COLOR: '0' }
}

function start(args: string, project: string, env: Record<string, string>): Program {
  const program = new Program(
    `"${process.execPath}" "${bundle}" ${args}`,
    join(folder, project),
    env,
  )
  onTestFinished(async ({ task }) => {
    await program.stop()
    if (task.result?.state === 'fail') console.error(program.output)
  })
  return program
}

async function serve(args: string, project: string, env: Record<string, string>, basePath = '') {
  const port = await freePort()
  const program = start(args, project, { ...env, PORT: String(port) })
  const client = new Client(`http://127.0.0.1:${port}${basePath}`)
  await expect.poll(async () => (await client.fetch('/api/health')).status).toBe(200)
  return { program, client }
}

it('type-checks every sample', { timeout: 300_000 }, () => {
  expect(typeErrors(join(folder, 'tsconfig.json'))).toBe('')
})

it('has JSON in every `json` block', () => {
  for (const { page, line, code } of blocks.filter(({ language }) => language === 'json')) {
    expect(() => JSON.parse(code), `${page}:${line}`).not.toThrow()
  }
})

it.each(others.filter((sample) => !isServer(sample)))(
  'runs $name',
  async ({ name, file, code }) => {
    const formal = Object.entries(formalAnswers).find(([used]) => code.includes(used))?.[1]
    const env = { ...(await modelEnvironment(() => formal ?? answer)), PORT: '0' }
    if (code.includes('localhost:3000')) {
      const { client } = await serve(`${plainServer.name}/${plainServer.file}`, 'shared', env)
      env.PORT = new URL(client.url).port
    }
    const program = start(`${name}/${file}`, 'shared', env)
    expect(await program.exited).toBe(0)
    for (const [, text] of code.matchAll(/\/\/ => (.+)$/gm)) expect(program.stdout).toContain(text)
  },
)

it.each(others.filter(isServer))('answers in $name', async ({ name, file, code, earlier }) => {
  const sources = [...earlier, { code }].map((block) => block.code).join()
  const basePath = /basePath: '(.+?)'/.exec(sources)?.[1]
  const { client } = await serve(`${name}/${file}`, 'shared', await modelEnvironment(), basePath)
  const { text, types } = await client.ask({ message: 'What is a cria?' })
  expect(text).toContain(answer)
  expect(types.at(-1)).toBe('finish')
})

/** Calls the tool that a message of the tutorial needs, and then repeats the tool's result. */
const shopModel: Script = ({ messages, tools }) => {
  const { role, content } = messages.at(-1)!
  const text = String(content)
  if (role === 'tool' || !tools) return text
  const id = Number(/\d+/.exec(text)?.[0])
  if (!id) return { toolCalls: [{ name: 'search_documents', args: { query: text } }] }
  const name = text.startsWith('Refund') ? 'refund_order' : 'find_order'
  return { toolCalls: [{ name, args: { id } }] }
}

it('follows the tutorial, step by step, in dev mode', async () => {
  const project = join(folder, 'my-app')
  const steps = blocks.filter(({ page, path }) => page === lastStep.page && path)
  const saveUpTo = (path: string) =>
    writeBlocks(project, steps.splice(0, steps.findIndex((step) => step.path === path) + 1))
  const env = await modelEnvironment(shopModel)
  let { program, client } = await serve('my-app/index.ts --dev', 'my-app', env)
  const say = (message: string) => client.ask({ id: 'chat', message })
  const approve = async () => {
    const { messages } = await client.chat('chat')
    const [{ partId }] = messages.at(-1).metadata.questions
    return client.ask(reply('chat', { toolCallId: partId, approved: true }))
  }

  saveUpTo('src/app/workflow.ts')
  await expect
    .poll(() => client.json('/api/documents?q=gift-wrap'))
    .toMatchObject({
      documents: [{ status: 'indexed' }],
    })
  const cited = await say('What does gift wrapping cost?')
  expect(cited.text).toContain('Gift wrapping costs $3')
  expect(JSON.stringify(cited.data('data-sources'))).toContain('gift-wrap.md')

  saveUpTo('src/app/workflow.ts')
  expect((await say('What is in order 1001?')).text).toContain('Digging spade')
  expect((await say('What is in order 7?')).text).toContain('There is no order 7.')

  saveUpTo('src/app/workflow.ts')
  const asked = await say('Refund order 1001.')
  expect(asked.data('data-tool_approval')).toMatchObject([
    { args: { id: 1001 }, status: 'pending' },
  ])
  await program.stop('SIGKILL')
  expect(program.stdout).not.toContain('Refunding')

  // The bundle holds the code, so the second start needs the project as it is at this step.
  ;({ program, client } = await serve(`${atRestart.name}/index.ts --dev`, 'my-app', env))
  expect((await approve()).text).toContain('Refunded $54.')

  saveUpTo('src/app/refund.ts')
  await say('Refund order 1002.')
  const refunds = (await approve()).data('data-refund')
  expect(refunds).toEqual([{ id: 1002, item: 'Rain barrel', dollars: 119 }])
  expect(await client.json('/api/components/refund')).toMatchObject({
    code: expect.stringContaining(' refunded'),
    css: expect.stringContaining('bg-card'),
  })
  await program.stop()
  expect(program.stdout.match(/Refunding.*/g)).toEqual([
    'Refunding order 1001',
    'Refunding order 1002',
  ])
})

it("passes the tutorial's own test", async () => {
  const program = start(`${lastStep.name}/${lastStep.file}`, 'shared', {})
  expect(await program.exited).toBe(0)
  expect(program.stdout).toMatch(/\bpass 1\b/)
})
