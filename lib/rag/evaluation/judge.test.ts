import { expect, it } from 'vitest'
import { passage } from '../../../test/canned-index.ts'
import { scriptedLlm } from '../../../test/scripted-llm.ts'
import { estimateTokens } from '../../llm/window/tokens.ts'
import { FaithfulnessEvaluator, RelevancyEvaluator } from './evaluators.ts'
import { judgeAnswer } from './judge.ts'

const verdict = { reason: 'The source says 30.', faithful: false, relevant: true }
const subject = {
  query: 'How long?',
  answer: '90 days.',
  nodes: [passage('a', 'Returns take 30 days.')],
}

it('gives the verdict with the tokens of every attempt', async () => {
  const { llm, prompts } = await scriptedLlm(['Hmm, yes.', JSON.stringify(verdict)])
  expect(await judgeAnswer({ llm, ...subject })).toEqual({
    ...verdict,
    usage: { inputTokens: 20, outputTokens: 10 },
  })
  expect(prompts()[0]).toMatch(/Returns take 30 days[^]*How long\?[^]*90 days/)
})

it('fails rather than guess when the judge gives no verdict', async () => {
  const { llm } = await scriptedLlm(() => 'Who can say?')
  await expect(judgeAnswer({ llm, ...subject })).rejects.toMatchObject({
    code: 'invalid_model_output',
  })
})

it("fits the sources to the judge's window", async () => {
  const { llm, prompts } = await scriptedLlm([JSON.stringify(verdict)], 2000)
  await judgeAnswer({ llm, ...subject, nodes: [passage('a', 'word '.repeat(9000))] })
  expect(estimateTokens(prompts().join())).toBeLessThanOrEqual(1500)
})

it('lets each evaluator report its own quality', async () => {
  const { llm } = await scriptedLlm(() => JSON.stringify(verdict))
  const params = { query: 'How long?', response: '90 days.', contexts: ['Returns take 30 days.'] }
  expect(await new FaithfulnessEvaluator({ llm }).evaluate(params)).toEqual({
    passing: false,
    score: 0,
    feedback: verdict.reason,
  })
  expect(await new RelevancyEvaluator({ llm }).evaluate(params)).toMatchObject({
    passing: true,
    score: 1,
  })
})
