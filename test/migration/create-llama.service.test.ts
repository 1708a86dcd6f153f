// The six TypeScript templates of create-llama, with nothing changed but their imports.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Browser, chromium, expect as expectOnPage, type Locator } from '@playwright/test'
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest'
import { launchOptions } from '../../e2e/support/chromium.ts'
import { run, startServer } from '../packaging/program.ts'
import { type ScriptedReply, type ScriptedRequest, startScriptedModel } from '../scripted-model.ts'
import { temporaryFolder } from '../temporary-folder.ts'
import { typeErrors } from '../type-errors.ts'
import { layOutProjects, type UseCase } from './create-llama.ts'

const timeout = 300_000
const tsx = 'node --import tsx'
const folder = temporaryFolder()
let browser: Browser

beforeAll(async () => {
  await layOutProjects(folder)
  browser = await chromium.launch(launchOptions)
}, timeout)
afterAll(() => browser?.close())

type Reply = ScriptedReply | ((request: ScriptedRequest) => ScriptedReply | Promise<ScriptedReply>)

const call = (name: string, args: object) => ({ toolCalls: [{ name, args }] })
const fenced = (language: string, text: string) => `\`\`\`${language}\n${text}\n\`\`\``
const sent = (request?: ScriptedRequest) => JSON.stringify(request?.messages)
const seen = (locator: Locator) => expectOnPage(locator.first()).toBeVisible({ timeout: 60_000 })

/** Runs a template's own scripts on a model that says `replies`, and opens its page. */
async function open(useCase: UseCase, replies: Reply[], { indexes = false } = {}) {
  const requests: ScriptedRequest[] = []
  const model = await startScriptedModel((request) => {
    if (sent(request).includes('likely to ask next')) return 'And a tui?'
    const reply = replies[requests.push(request) - 1] ?? { status: 400 }
    return typeof reply === 'function' ? reply(request) : reply
  })
  onTestFinished(model.close)
  const project = join(folder, useCase)
  const env = { OPENAI_BASE_URL: model.url, E2B_API_KEY: 'unused' }
  if (indexes) {
    mkdirSync(join(project, 'data'))
    writeFileSync(join(project, 'data/herd.md'), 'A young llama is called a cria.')
    await run(`${tsx} src/generate.ts datasource`, project, env)
    expect(model.embeddingRequests[0]?.input.join()).toContain('cria')
  }
  const { client } = await startServer(`${tsx} src/index.ts`, project, { env })

  const page = await browser.newPage()
  onTestFinished(() => page.close())
  // The templates' header names an image on another site.
  await page.route(
    (url) => url.hostname !== '127.0.0.1',
    (route) => route.abort(),
  )
  await page.goto(client.url)
  await seen(page.getByRole('heading', { name: 'LlamaIndex App' }))

  async function say(text: string) {
    await page.getByRole('textbox', { name: 'Message' }).fill(text)
    await page.getByRole('button', { name: 'Send', exact: true }).click()
  }
  const canvas = page.getByRole('region', { name: 'Canvas' })
  return { page, canvas, requests, say, shows: (text: string) => seen(page.getByText(text)) }
}

it('type-checks all six', { timeout }, () => {
  expect(typeErrors(join(folder, 'tsconfig.all.json'))).toBe('')
})

it('agentic_rag answers from its index, and shows the source', { timeout }, async () => {
  const replies = [call('query_document', { query: 'young llama' }), 'It is a cria.']
  const { requests, say, shows } = await open('agentic_rag', replies, { indexes: true })
  await say('What is a young llama called?')
  await shows('It is a cria.')
  expect(sent(requests[1])).toContain('A young llama is called a cria.')
  await shows('herd.md')
})

it.each([
  {
    useCase: 'code_generator',
    plan: { next_step: 'coding', language: 'python', file_name: 'herd.py' },
    language: 'python',
  },
  {
    useCase: 'document_generator',
    plan: { type: 'markdown', title: 'Herd' },
    language: 'markdown',
  },
] as const)(
  '$useCase shows its stages, fills the canvas and builds on it',
  { timeout },
  async (row) => {
    const plan = fenced('json', JSON.stringify({ ...row.plan, requirement: 'Count the herd' }))
    // The template's card goes away once the artifact is written.
    const write = async () => {
      await shows('Step 2/2: Generating')
      await shows('Count the herd')
      return fenced(row.language, 'seventeen')
    }
    const replies = [
      plan,
      write,
      'It is written.',
      plan,
      fenced(row.language, 'twenty'),
      'Changed.',
    ]
    const { page, canvas, requests, say, shows } = await open(row.useCase, replies)
    await say('Write it')
    await shows('It is written.')
    await seen(canvas.getByText('seventeen'))
    await seen(page.getByRole('button', { name: 'And a tui?' }))

    await say('Add three')
    await seen(canvas.getByText('twenty'))
    expect(sent(requests[3])).toContain('seventeen')
  },
)

it('deep_research shows its questions, and writes a report', { timeout }, async () => {
  const decide = (decision: string, researchQuestions: string[]) =>
    JSON.stringify({ decision, researchQuestions })
  const replies = [
    decide('research', ['What is it called?', 'When is it weaned?']),
    'A cria.',
    'At six months.',
    decide('write', []),
    'The herd report.',
  ]
  const { canvas, requests, say, shows } = await open('deep_research', replies, { indexes: true })
  await say('Tell me about a young llama')
  await seen(canvas.getByText('The herd report.'))
  await shows('When is it weaned?')
  expect(sent(requests[0])).toContain('A young llama is called a cria.')
  expect(JSON.stringify(requests[0]?.response_format)).toContain('researchQuestions')
  expect(sent(requests[4])).toContain('At six months.')
})

it('financial_report researches, analyses and links its report', { timeout }, async () => {
  const replies: Reply[] = [
    call('query_document', { query: 'young llama' }),
    'The herd has grown.',
    call('document_generator', { originalContent: '# Growth', fileName: 'growth' }),
    (request) => `Here is [the report](${/\/api\/files[\w/.]+/.exec(sent(request))}).`,
  ]
  const { page, requests, say, shows } = await open('financial_report', replies, { indexes: true })
  await say('Report on the herd')
  const link = page.getByRole('link', { name: 'the report' })
  await seen(link)
  await shows('herd.md')
  await shows('Reporter')
  expect(sent(requests[1])).toContain('A young llama is called a cria.')
  expect(sent(requests[2])).toContain('The herd has grown.')
  const report = await page.request.get(await link.evaluate((a: HTMLAnchorElement) => a.href))
  expect(await report.text()).toContain('<h1>Growth</h1>')
})

it('hitl asks in its own card, and runs the command once it may', { timeout }, async () => {
  const replies = [call('cli_executor', { command: 'echo $((6 * 7))' }), 'It printed a number.']
  const { page, requests, say, shows } = await open('hitl', replies)
  await say('Multiply')
  await shows('Do you want to execute the following command?')
  await page.getByRole('button', { name: 'Yes', exact: true }).click()
  await shows('It printed a number.')
  expect(sent(requests[1])).toMatch(/Multiply.*Yes.*got the result: 42/)
})
