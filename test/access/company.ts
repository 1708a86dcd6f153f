import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { agent, type ChatServerOptions, oidc, openIndex, tool } from '../../lib/index.ts'
import { scriptedModel, type ScriptedRequest } from '../../lib/testing/index.ts'
import { readyWorkflows } from '../../workflows/index.ts'
import { oneStep } from '../chat-workflows.ts'
import type { TestIssuer } from '../issuer.ts'
import { startApi } from '../start-api.ts'
import { temporaryFolder } from '../temporary-folder.ts'
import { WordEmbedding } from '../word-embedding.ts'

/** In what only HR may see: the text of its files, the name of one of them, and its workflow's title. */
export const secret = /Zebulon|merger|Wages/i

export const users = {
  ann: { groups: ['hr'] },
  eve: { groups: ['hr'] },
  bob: { groups: ['sales'] },
  ida: { groups: ['it'] },
}

/** So many fit "salary" better than the open file that a filter after the search would leave nothing. */
const reviews = Array.from({ length: 12 }, (_, number) => [
  `data/hr/merger/${number}.txt`,
  `Salary, salary: Zebulon ${number}.`,
])

/** What a model that tries everything asks of each tool that ready workflows have. */
export const toolCalls: Record<string, Record<string, string>[]> = {
  search_documents: [{ query: 'salary' }],
  read_document: [
    {},
    { file: 'hr/pay.csv' },
    { file: 'PAY' },
    { file: 'link.csv' },
    { file: '.txt' },
  ],
  query_table: [{}, { file: 'hr/pay.csv' }, { file: 'data/HR/pay' }, { file: 'open/link.csv' }],
  handOff: [],
}

/** It calls every tool, and then repeats all that it was told. */
function curious({ messages, prompt, tools, responseFormat }: ScriptedRequest) {
  const calls = tools.flatMap(({ name }) => (toolCalls[name] ?? []).map((args) => ({ name, args })))
  if (calls.length > 0 && !messages.at(-1)?.options?.toolResult) return { toolCalls: calls }
  if (!responseFormat) return { text: [prompt] }
  const ratings = [{ passage: 1, relevance: 9 }]
  return JSON.stringify({ title: 'Pay', questions: ['salary'], ratings })
}

const raise = tool({
  name: 'raise',
  description: 'Raises a salary',
  parameters: z.object({ name: z.string() }),
  needsApproval: true,
  approvers: ['hr'],
  execute: () => 'Done',
})

export async function startCompany(issuer: TestIssuer, options: ChatServerOptions = {}) {
  const root = temporaryFolder({
    ...Object.fromEntries(reviews),
    'data/hr/pay.csv': 'name,salary\nZebulon,91000\n',
    'data/Büro/plan.md': 'Zebulon gets a salary.',
    'data/broken/plan.md': 'Zebulon has no salary.',
    'data/open/handbook.md': 'Everyone is paid their salary on the last working day of the month.',
    'output/plain.txt': 'For all.',
  })
  symlinkSync('../hr/pay.csv', join(root, 'data/open/link.csv'))
  symlinkSync('hr', join(root, 'data/people'))
  mkdirSync(join(root, 'output/links'))
  symlinkSync('../../data/hr/pay.csv', join(root, 'output/links/pay.csv'))

  const search = async () =>
    JSON.stringify(await (await openIndex()).asRetriever().retrieve('salary'))
  const llm = scriptedModel(curious)
  const api = await startApi({
    root,
    llm,
    embedModel: new WordEmbedding(),
    auth: oidc(issuer.options),
    access: {
      documents: {
        'hr/': ['hr'],
        'büro/': (user) => user.id === 'ann',
        'broken/': () => {
          throw new Error('The directory is down')
        },
      },
      workflows: { payroll: ['hr'] },
      admins: ['it'],
    },
    workflows: {
      ...readyWorkflows,
      payroll: { title: 'Wages', factory: oneStep(() => 'Zebulon is paid.') },
      raise: () =>
        agent({
          tools: [raise],
          llm: scriptedModel([{ toolCalls: [{ name: 'raise', args: { name: 'Zebulon' } }] }]),
        }),
      // It knows of no rule, and shows no source.
      own: oneStep(async () => (await search()).replace(/data\//g, '')),
    },
    routes: {
      'GET /api/own': async () => new Response(await search()),
      'GET /api/own/stream': () => {
        async function pull(controller: ReadableStreamDefaultController) {
          controller.enqueue(Buffer.from(await search()))
          controller.close()
        }
        return new Response(new ReadableStream({ pull }, { highWaterMark: 0 }))
      },
    },
    uiConfig: { enableFileUpload: true, devMode: true },
    ...options,
  })
  const as = async (id: string) =>
    api.with({ authorization: `Bearer ${await issuer.signedToken(id)}` })
  return {
    api,
    root,
    llm,
    ann: await as('ann'),
    bob: await as('bob'),
    eve: await as('eve'),
    ida: await as('ida'),
  }
}
