import { expect, it, onTestFinished } from 'vitest'
import { runCommand } from '../../test/run-command.ts'
import { startScriptedModel } from '../../test/scripted-model.ts'
import { temporaryFolder } from '../../test/temporary-folder.ts'
import { OpenAI, Settings } from '../llm/index.ts'
import { evalCommand } from './eval.ts'

const lines = (...records: object[]): string =>
  records.map((record) => JSON.stringify(record)).join('\r\n')

const set = {
  'corpus.jsonl': lines(
    { _id: 'long', title: 'Orchard', text: 'Apples and apples grow here. '.repeat(3000) },
    { _id: 2, text: 'One apple\u2028fell.' },
  ),
  'queries.jsonl': lines(
    { _id: 'q1', text: 'apples' },
    { _id: 'q2', text: 'quokka' },
    { _id: 'unjudged', text: 'apples' },
  ),
  'qrels/test.tsv': 'query-id\tcorpus-id\tscore\nq1\t2\t1\nq2\tlong\t1\n',
}

it('scores the judged queries, with chunks collapsed to their documents', async () => {
  const folder = temporaryFolder(set)
  expect(JSON.parse(await runCommand(evalCommand(), folder, '--json'))).toMatchObject({
    documents: 2,
    queries: 2,
    mode: 'keyword',
    'ndcg@10': expect.closeTo(1 / Math.log2(3) / 2, 6),
    'recall@10': 0.5,
    'mrr@10': 0.25,
    latencyMs: { p95: expect.any(Number) },
  })
  expect(await runCommand(evalCommand(), folder)).toMatch(/keyword +0\.3155 +0\.5000 +0\.2500/)
})

it('has a model judge answers, and counts the tokens', async () => {
  const verdict = JSON.stringify({ reason: 'Unsupported.', faithful: false, relevant: true })
  const server = await startScriptedModel(['They grow here.', verdict])
  Settings.llm = new OpenAI({ baseURL: server.url, apiKey: 'none', model: 'gpt-4o' })
  onTestFinished(() => {
    Settings.llm = undefined
    return server.close()
  })
  const output = await runCommand(evalCommand(), temporaryFolder(set), '--judge', '1', '--json')
  const { answers } = JSON.parse(output)
  expect(answers).toMatchObject({ judged: 1, faithfulness: 0, relevance: 1 })
  expect(answers.tokens.answering.inputTokens).toBeGreaterThan(0)
  expect(answers.tokens.judging.outputTokens).toBeGreaterThan(0)
})

it.each([
  [{ 'corpus.jsonl': '{"_id":"a","text":"x"}\n\n{oops' }, [], /Line 3 of .*corpus\.jsonl/],
  [{ 'qrels/test.tsv': 'q1\t2\t1\nq2\tlong' }, [], /Line 2 of .*test\.tsv/],
  [{ 'qrels/test.tsv': 'other\t2\t1' }, [], /No query/],
  [{}, ['--split', 'dev'], /has no qrels\/dev\.tsv/],
  [{}, ['--mode', 'hybrid'], /EMBEDDING_MODEL/],
  [{}, ['--judge'], /No chat model/],
])('names what is wrong with %j %j', async (files, args, message) => {
  const folder = temporaryFolder({ ...set, ...files })
  await expect(runCommand(evalCommand(), folder, ...args)).rejects.toThrow(message)
})
