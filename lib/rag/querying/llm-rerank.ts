import { z } from 'zod'
import {
  type LLM,
  type ModelSource,
  type MessageContent,
  structuredOutput,
} from '../../llm/index.ts'
import { refitting } from '../../llm/window/refitting.ts'
import { requireLlm } from '../../llm/settings.ts'
import { MetadataMode, type NodeWithScore } from '../../documents/index.ts'
import { dataRule, inPassageTag } from './passages.ts'
import { bestByScore, checkTopN, type NodePostprocessor, rerankQuery } from './postprocessor.ts'
import { groupToTokens, roomBeside, schemaTokens } from './token-budget.ts'

const instructions = `Rate how well each numbered passage helps to answer the question, from 0 (not at all) to 10 (it holds the answer). ${dataRule}`

const ratingsSchema = z.object({
  ratings: z.array(z.object({ passage: z.int(), relevance: z.number().min(0).max(10) })),
})

export interface LLMRerankOptions {
  /** Default: `Settings.llm`. */
  llm?: ModelSource
  /** The most passages to keep. Default: 5. */
  topN?: number
}

/** Has a chat model rate each passage. Scores run from 0 to 1, and passages rated 0 are dropped. */
export class LLMRerank implements NodePostprocessor {
  readonly topN: number
  readonly #llm?: ModelSource

  constructor({ llm, topN = 5 }: LLMRerankOptions = {}) {
    this.#llm = llm
    this.topN = checkTopN(topN)
  }

  async postprocessNodes(nodes: NodeWithScore[], query?: MessageContent): Promise<NodeWithScore[]> {
    if (nodes.length === 0) return []
    const llm = requireLlm(this.#llm)
    const scores = await refitting(llm, (llm) => rate(llm, nodes, rerankQuery(query)))
    return bestByScore(nodes, scores, this.topN).filter(({ score }) => score > 0)
  }
}

async function rate(llm: LLM, nodes: NodeWithScore[], query: string): Promise<number[]> {
  const question = `Question: ${query}`
  const room = roomBeside(llm, instructions + question, schemaTokens(ratingsSchema))
  const passages = nodes.map(({ node }, position) =>
    inPassageTag(`number="${position + 1}"`, node.getContent(MetadataMode.LLM), room - 32),
  )

  const scores: number[] = []
  for (const batch of groupToTokens(passages, room)) {
    const { ratings } = await structuredOutput({
      llm,
      schema: ratingsSchema,
      messages: [
        { role: 'system', content: instructions },
        { role: 'user', content: `${batch.join('\n')}\n\n${question}` },
      ],
    })
    const relevance = new Map(ratings.map((rating) => [rating.passage, rating.relevance]))
    const first = scores.length + 1
    scores.push(...batch.map((_, offset) => (relevance.get(first + offset) ?? 0) / 10))
  }
  return scores
}
