import { FlowhostError } from '../../core/error.ts'
import { extractText, type MessageContent } from '../../llm/index.ts'
import type { NodeWithScore } from '../../documents/index.ts'
import type { Retriever } from './retriever.ts'

/** Filters or reorders passages between retrieval and the model. */
export interface NodePostprocessor {
  postprocessNodes(
    nodes: NodeWithScore[],
    query?: MessageContent,
  ): NodeWithScore[] | Promise<NodeWithScore[]>
}

/** Drops passages that score below a cut-off. Each retrieval mode and reranker has its own scale. */
export class SimilarityPostprocessor implements NodePostprocessor {
  readonly similarityCutoff: number

  constructor({ similarityCutoff = -Infinity }: { similarityCutoff?: number } = {}) {
    this.similarityCutoff = similarityCutoff
  }

  async postprocessNodes(nodes: NodeWithScore[]): Promise<NodeWithScore[]> {
    return nodes.filter(({ score }) => (score ?? 0) >= this.similarityCutoff)
  }
}

export interface Retrieval {
  retriever: Retriever
  nodePostprocessors?: readonly NodePostprocessor[]
}

export async function retrieveAndProcess(
  { retriever, nodePostprocessors = [] }: Retrieval,
  query: string,
): Promise<NodeWithScore[]> {
  let nodes = await retriever.retrieve({ query })
  for (const postprocessor of nodePostprocessors) {
    nodes = await postprocessor.postprocessNodes(nodes, query)
  }
  return nodes
}

export function checkTopN(topN: number): number {
  if (Number.isInteger(topN) && topN > 0) return topN
  throw new FlowhostError('invalid_option', `topN must be a positive whole number, not ${topN}.`)
}

/** The best `topN` under their new scores. Ties keep the retriever's order. */
export function bestByScore(
  nodes: readonly NodeWithScore[],
  scores: readonly number[],
  topN: number,
): (NodeWithScore & { score: number })[] {
  return nodes
    .map(({ node }, position) => ({ node, score: scores[position] ?? 0 }))
    .sort((a, b) => b.score - a.score)
    .slice(0, topN)
}

export function rerankQuery(query: MessageContent | undefined): string {
  if (query !== undefined) return extractText(query)
  throw new FlowhostError(
    'invalid_query',
    'Reranking needs the query: postprocessNodes(nodes, query).',
  )
}
