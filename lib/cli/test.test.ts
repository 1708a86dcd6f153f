import { existsSync, readdirSync, writeFileSync } from 'node:fs'
import { afterEach, beforeEach, expect, it } from 'vitest'
import { asCommand } from '../../test/as-command.ts'
import { oneStep } from '../../test/chat-workflows.ts'
import { blocksOf, pages } from '../../test/docs/pages.ts'
import { startWithStaff } from '../../test/staff.ts'
import { temporaryProject } from '../../test/temporary-folder.ts'
import { quotePassages } from '../../workflows/index.ts'
import {
  type ChatServerOptions,
  createWorkflow,
  externalEvent,
  getContext,
  saveChatFile,
  startAgentEvent,
} from '../index.ts'
import { scriptedModel } from '../testing/index.ts'
import { readCases, test } from './test.ts'

beforeEach(() => {
  temporaryProject({
    'data/hr/pay.md': 'The top salary is 91000.',
    'data/leave.md': 'Leave is 30 days.',
  })
})
afterEach(() => void (process.exitCode = undefined))

const paid = externalEvent({ name: 'paid' })
const project: ChatServerOptions = {
  workflows: {
    documents: () => quotePassages(),
    saving: oneStep(async () => (await saveChatFile('a.txt', 'A'), 'It’s **all**\nsaved.')),
    slow: () =>
      createWorkflow()
        .handle([startAgentEvent], () => void getContext().listenFor(paid))
        .handle([paid], () => {}),
    broken: oneStep(() => Promise.reject(new Error('No such table'))),
  },
  access: { documents: { 'hr/': ['hr'] }, admins: ['it'] },
}

async function run(cases: object[] | string, flags = {}, options: ChatServerOptions = {}) {
  writeFileSync(
    'cases.jsonl',
    Array.isArray(cases) ? cases.map((each) => JSON.stringify(each)).join('\n') : cases,
  )
  const read = await readCases('cases.jsonl')
  return asCommand({ ...project, ...options }, (settings) => test(read, settings, flags))
}

it('runs what an admin exported, as the users who asked, and fails until the bad answer changes', async () => {
  const { api, ann, as } = await startWithStaff(project)
  for (const [message, rating] of Object.entries({ salary: 'up', holidays: 'down' })) {
    const { id } = await (await ann.post({ id: message, message, stream: false })).json()
    await ann.send('PUT', `/api/chats/${message}/messages/${id}/feedback`, { rating })
  }
  const cases = await (await as('ida', 'it,hr').fetch('/api/admin/feedback?format=cases')).text()
  await api.close()
  expect(await run(cases)).toMatch(/still the answer that was rated bad.*1 passed, 1 failed/s)
  expect(process.exitCode).toBe(1)

  process.exitCode = undefined
  writeFileSync('data/holidays.md', 'Holidays follow the region.')
  expect(await run(cases)).toContain('1 passed, 0 failed, 1 with nothing to check')
  expect(process.exitCode).toBeUndefined()
})

it('names what each answer lacks, and leaves no chat or file behind', async () => {
  const printed = await run(
    [
      { question: 'salary', sources: ['pay.md', 'HR/pay.md'], phrases: ['TOP  salary'] },
      { question: 'salary', user: { id: 'bob' }, forbiddenPhrases: ['91000'] },
      { question: 'Go', workflow: 'saving', phrases: ["it's all saved"] },
      { question: 'leave', sources: ['ave.md'], phrases: ['25 days'], forbiddenPhrases: ['30'] },
      { question: 'Go', workflow: 'broken' },
      { question: 'Go', workflow: 'slow' },
      { question: 'Go', workflow: 'gone' },
    ],
    { json: true, groups: 'hr' },
  )
  expect(
    JSON.parse(printed).results.map(({ problems }: { problems: string[] }) => problems),
  ).toEqual([
    [],
    [],
    [],
    [
      'It does not cite ave.md. It cites: data/leave.md.',
      'It does not say "25 days".',
      'It says "30".',
    ],
    ['The run failed: No such table'],
    ['It has no answer yet: it waits for the event "paid".'],
    [expect.stringContaining('no workflow named "gone"')],
  ])
  expect(readdirSync('output/uploads')).toEqual(['.incoming'])
  expect(existsSync('storage/chats.db')).toBe(false)
})

it('asks a judge if told to, and fails a case that could not be judged', async () => {
  const llm = scriptedModel([
    '{"reason":"Same","good":true}',
    '{"reason":"Other days","good":false}',
    { error: new Error('Down') },
  ])
  const cases = ['30 days', '25 days', '20 days'].map((reference) => ({
    question: 'leave',
    reference,
  }))
  expect(await run(cases, { judge: true }, { llm })).toMatch(
    /says: Other days.*Down.*1 passed, 2 failed/s,
  )
  expect(llm.requests[0]?.prompt).toMatch(/"reference":"30 days".*Leave is 30 days/)
  await expect(run(cases, { judge: true }, { llm: null })).rejects.toThrow(/model/)
})

it('refuses a file with a line that is no case, by its number', async () => {
  await expect(run('\uFEFF{"question":"a"}\r\n\r\n{"question":"a","phrase":"b"}')).rejects.toThrow(
    /Line 3.*phrase/,
  )
  await expect(run('question')).rejects.toThrow('not JSON')
  await expect(run('\n')).rejects.toThrow('no case')
})

it('reads the cases that the docs show', async () => {
  const samples = pages.flatMap(blocksOf).filter(({ path }) => path === 'cases.jsonl')
  expect(samples.map(({ page }) => page)).toEqual(['docs/company.md', 'docs/testing.md'])
  for (const { code } of samples) {
    writeFileSync('cases.jsonl', code)
    expect((await readCases('cases.jsonl')).size).toBe(code.trim().split('\n').length)
  }
})
