import { randomUUID } from 'node:crypto'
import { Command } from 'commander'
import { FlowhostError } from '../core/error.ts'
import { withScope } from '../core/scope.ts'
import { requireLlm, Settings } from '../llm/settings.ts'
import { readBeir } from '../rag/evaluation/beir.ts'
import {
  type AnswerScores,
  evaluateAnswers,
  evaluateRetrieval,
  type RetrievalScores,
} from '../rag/evaluation/retrieval-evaluation.ts'
import { VectorStoreIndex } from '../rag/indexing/index.ts'
import { type RetrievalMode, retrievalModes } from '../rag/indexing/store-retriever.ts'
import { EmbeddedVectorStore, QdrantVectorStore, type VectorStore } from '../rag/stores/index.ts'
import { modeOption, parseCount } from './retrieval-options.ts'

interface EvalOptions {
  mode?: RetrievalMode
  compare?: boolean
  split?: string
  limit?: number
  judge?: number | true
  json?: boolean
}

export interface EvalReport extends RetrievalScores {
  documents: number
  queries: number
  store: 'embedded' | 'qdrant'
  embeddingModel: string | null
  mode: RetrievalMode
  otherModes?: Record<string, RetrievalScores>
  answers?: AnswerScores
}

const defaultJudged = 20

export function evalCommand(): Command {
  return new Command('eval')
    .description('measure retrieval on a data set in the BEIR layout, in an index of its own')
    .argument('<dir>', 'a folder with corpus.jsonl, queries.jsonl and qrels.tsv or qrels/test.tsv')
    .addOption(modeOption())
    .option('--compare', 'measure the other modes too')
    .option('--split <name>', 'take the judgements from qrels/<name>.tsv')
    .option('--limit <count>', 'use only the first queries', parseCount)
    .option(
      '--judge [count]',
      `have the chat model answer and judge the first queries (${defaultJudged})`,
      parseCount,
    )
    .option('--json', 'print the report as JSON')
    .action(async (folder: string, options: EvalOptions) => {
      const report = await inScratchStore((store) => evaluate(folder, store, options))
      console.log(options.json ? JSON.stringify(report, null, 2) : describe(report))
    })
}

/** The kind of store that the app uses, but never the app's own. */
async function inScratchStore<T>(action: (store: VectorStore) => Promise<T>): Promise<T> {
  if (!process.env.QDRANT_URL) return action(new EmbeddedVectorStore())
  const store = new QdrantVectorStore({ collectionName: `flowhost-eval-${randomUUID()}` })
  const interrupt = new AbortController()
  const abort = (): void => interrupt.abort(new FlowhostError('cancelled', 'Interrupted.'))
  process.once('SIGINT', abort)
  try {
    return await withScope({ signal: interrupt.signal }, () => action(store))
  } finally {
    process.off('SIGINT', abort)
    await store.drop()
  }
}

async function evaluate(
  folder: string,
  vectorStore: VectorStore,
  options: EvalOptions,
): Promise<EvalReport> {
  const { compare, judge, mode = Settings.embedModel ? 'hybrid' : 'keyword' } = options
  const llm = judge ? requireLlm() : undefined
  const embedModel = mode === 'keyword' && !compare ? null : Settings.embedModel
  if (embedModel === undefined && (mode !== 'keyword' || compare)) {
    const message = 'Dense and hybrid search need an embedding model. Set EMBEDDING_MODEL.'
    throw new FlowhostError('no_embedding_model', message)
  }
  const set = await readBeir(folder, options.split)
  const queries = set.queries.slice(0, options.limit)

  console.error(`Indexing ${set.documents.length} documents for ${queries.length} queries.`)
  const index = await VectorStoreIndex.fromDocuments(set.documents, { vectorStore, embedModel })
  const report: EvalReport = {
    documents: set.documents.length,
    queries: queries.length,
    store: vectorStore instanceof QdrantVectorStore ? 'qdrant' : 'embedded',
    embeddingModel: embedModel?.model ?? null,
    mode,
    ...(await evaluateRetrieval(index, queries, mode)),
  }
  for (const other of compare ? retrievalModes.filter((each) => each !== mode) : []) {
    report.otherModes = {
      ...report.otherModes,
      [other]: await evaluateRetrieval(index, queries, other),
    }
  }
  if (llm) {
    const judged = queries.slice(0, judge === true ? defaultJudged : judge)
    report.answers = await evaluateAnswers(index, judged, { llm, mode })
  }
  return report
}

function describe(report: EvalReport): string {
  const { documents, queries, store, embeddingModel, answers } = report
  const rows = Object.entries({ [report.mode]: report, ...report.otherModes }).map(
    ([mode, scores]) => [
      mode,
      ...[scores['ndcg@10'], scores['recall@10'], scores['mrr@10']].map((value) =>
        value.toFixed(4),
      ),
      ...[scores.latencyMs.p50, scores.latencyMs.p95].map((ms) => `${ms.toFixed(1)} ms`),
    ],
  )
  const table = [['Mode', 'nDCG@10', 'Recall@10', 'MRR@10', 'Latency p50', 'p95'], ...rows]
  return [
    `${documents} documents, ${queries} queries, ${store} store, embedding model: ${embeddingModel ?? 'none'}`,
    '',
    ...table.map((row) =>
      row
        .map((cell) => cell.padEnd(13))
        .join('')
        .trimEnd(),
    ),
    ...(answers ? ['', describeAnswers(answers)] : []),
  ].join('\n')
}

function describeAnswers({ judged, faithfulness, relevance, tokens }: AnswerScores): string {
  const spent = Object.entries(tokens).map(
    ([task, { inputTokens, outputTokens }]) =>
      `Tokens for ${task}: ${inputTokens + outputTokens > 0 ? `${inputTokens} in, ${outputTokens} out` : 'unknown'}`,
  )
  const scores = `faithfulness ${faithfulness.toFixed(2)}, relevance ${relevance.toFixed(2)}`
  return [`${judged} answers, judged by the model: ${scores}`, ...spent].join('\n')
}
