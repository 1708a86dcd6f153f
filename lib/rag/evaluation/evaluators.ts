import type { ModelSource, MessageContent } from '../../llm/index.ts'
import { type NodeWithScore, TextNode } from '../../documents/index.ts'
import { queryText } from '../querying/retriever.ts'
import { judgeAnswer } from './judge.ts'

export { type AnswerToJudge, judgeAnswer, type Verdict } from './judge.ts'

export interface EvaluationResult {
  passing: boolean
  /** 1 when passing, otherwise 0. */
  score: number
  feedback: string
}

/** One half of `judgeAnswer`, in the shape of LlamaIndex's evaluators. */
export abstract class Evaluator {
  protected abstract readonly quality: 'faithful' | 'relevant'

  constructor(private readonly options: { llm?: ModelSource } = {}) {}

  async evaluate(params: {
    query: MessageContent
    response: string
    contexts?: readonly string[]
  }): Promise<EvaluationResult> {
    const { query, response, contexts = [] } = params
    const sourceNodes = contexts.map((text) => ({ node: new TextNode({ text }), score: 1 }))
    return this.evaluateResponse({ query, response: { response, sourceNodes } })
  }

  /** Judges what a query or chat engine returned. */
  async evaluateResponse(params: {
    query: MessageContent
    response: { response: string; sourceNodes: readonly NodeWithScore[] }
  }): Promise<EvaluationResult> {
    const verdict = await judgeAnswer({
      llm: this.options.llm,
      query: queryText(params),
      answer: params.response.response,
      nodes: params.response.sourceNodes,
    })
    const passing = verdict[this.quality]
    return { passing, score: Number(passing), feedback: verdict.reason }
  }
}

/** Passes an answer whose sources support all that it claims. */
export class FaithfulnessEvaluator extends Evaluator {
  protected readonly quality = 'faithful'
}

/** Passes an answer that responds to its question. */
export class RelevancyEvaluator extends Evaluator {
  protected readonly quality = 'relevant'
}
