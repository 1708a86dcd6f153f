import { withScope } from '../../core/scope.ts'
import type { TokenUsage } from '../../core/span.ts'
import type { LLM } from '../../llm/types.ts'
import type { BaseIndex } from '../querying/base-index.ts'
import type { RetrieverOptions } from '../querying/retriever.ts'
import type { JudgedQuery } from './beir.ts'
import { judgeAnswer } from './judge.ts'
import { mean, ndcg, percentile, recall, reciprocalRank } from './metrics.ts'

/** Means over the queries. */
export interface RetrievalScores {
  'ndcg@10': number
  'recall@10': number
  'mrr@10': number
  latencyMs: { mean: number; p50: number; p95: number }
}

export interface AnswerScores {
  judged: number
  /** The share of answers that the model judged so. */
  faithfulness: number
  relevance: number
  tokens: { answering: TokenUsage; judging: TokenUsage }
}

type Mode = RetrieverOptions['mode']

const cutoff = 10

/** Runs the queries one at a time. A document ranks where its best chunk does. */
export async function evaluateRetrieval(
  index: BaseIndex,
  queries: readonly JudgedQuery[],
  mode?: Mode,
): Promise<RetrievalScores> {
  // The first query loads the index and the model, which is no part of a query's latency.
  if (queries[0]) await rankDocuments(index, queries[0].text, mode)
  const runs = []
  for (const { text, judgements } of queries) {
    const started = performance.now()
    const ranking = await rankDocuments(index, text, mode)
    runs.push({ ranking, judgements, ms: performance.now() - started })
  }
  const times = runs.map(({ ms }) => ms)
  return {
    'ndcg@10': mean(runs.map((run) => ndcg(run.ranking, run.judgements, cutoff))),
    'recall@10': mean(runs.map((run) => recall(run.ranking, run.judgements, cutoff))),
    'mrr@10': mean(runs.map((run) => reciprocalRank(run.ranking, run.judgements, cutoff))),
    latencyMs: { mean: mean(times), p50: percentile(times, 0.5), p95: percentile(times, 0.95) },
  }
}

/** Asks for more chunks until they come from enough documents. */
async function rankDocuments(index: BaseIndex, query: string, mode: Mode): Promise<string[]> {
  for (let similarityTopK = 3 * cutoff; ; similarityTopK *= 3) {
    const hits = await index.asRetriever({ similarityTopK, mode }).retrieve(query)
    const documents = new Set(hits.map(({ node }) => node.sourceId ?? node.id_))
    if (documents.size >= cutoff || hits.length < similarityTopK) return [...documents]
  }
}

/** Answers each query with the default query engine, and has the same model judge the answer. */
export async function evaluateAnswers(
  index: BaseIndex,
  queries: readonly JudgedQuery[],
  { llm, mode }: { llm: LLM; mode?: Mode },
): Promise<AnswerScores> {
  const engine = index.asQueryEngine({ llm, mode })
  const answering = { inputTokens: 0, outputTokens: 0 }
  const judging = { inputTokens: 0, outputTokens: 0 }
  const verdicts = []
  for (const { text: query } of queries) {
    const { response, sourceNodes } = await withScope(
      { onSpan: ({ kind, usage }) => kind === 'model' && addUsage(answering, usage) },
      () => engine.query({ query }),
    )
    const verdict = await judgeAnswer({ llm, query, answer: response, nodes: sourceNodes })
    addUsage(judging, verdict.usage)
    verdicts.push(verdict)
  }
  return {
    judged: verdicts.length,
    faithfulness: mean(verdicts.map(({ faithful }) => Number(faithful))),
    relevance: mean(verdicts.map(({ relevant }) => Number(relevant))),
    tokens: { answering, judging },
  }
}

function addUsage(total: TokenUsage, usage: TokenUsage | undefined): void {
  total.inputTokens += usage?.inputTokens ?? 0
  total.outputTokens += usage?.outputTokens ?? 0
}
