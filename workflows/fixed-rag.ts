import {
  createWorkflow,
  extractText,
  getContext,
  getResponseSynthesizer,
  LLMRerank,
  type NodePostprocessor,
  type NodeWithScore,
  requireLlm,
  sourceEvent,
  standaloneQuestion,
  startAgentEvent,
  stopAgentEvent,
  streamText,
  toSourceEvent,
  type Workflow,
  workflowEvent,
} from 'flowhost'
import { type ModelOptions, retrieverOf, type SearchOptions } from './options.ts'
import { count, withProgress } from './progress.ts'

export interface FixedRagOptions extends ModelOptions, SearchOptions {
  /** Default: the model rates each passage, and the best four are kept. */
  reranker?: NodePostprocessor
  /** The most searches for one question. Default: 3. */
  maxSearches?: number
}

export interface Search {
  question: string
  /** What to search for now, and what was tried before. */
  query: string
  tried: string[]
}

export type FoundPassages = Search & { nodes: NodeWithScore[] }

const searchPlanned = workflowEvent<Search>({ name: 'searchPlanned' })
const retrieved = workflowEvent<FoundPassages>({ name: 'retrieved' })
const reranked = workflowEvent<FoundPassages>({ name: 'reranked' })
const reviewed = workflowEvent<FoundPassages>({ name: 'reviewed' })

export const fixedRagEvents = { searchPlanned, retrieved, reranked, reviewed }

const rephrasing =
  'These searches found nothing that answers the question. Reply with one new search query alone, in words that a document would use.'

/** Retrieves, reranks and answers. While nothing relevant is found, it searches in other words. */
export function fixedRag(options: FixedRagOptions = {}): Workflow {
  const { llm, reranker = new LLMRerank({ llm, topN: 4 }), maxSearches = 3 } = options
  const retriever = retrieverOf(options, 10)
  const workflow = createWorkflow()

  workflow.step(
    'condense',
    { accepts: [startAgentEvent], emits: [searchPlanned] },
    async ({ data }) => {
      const message = extractText(data.userInput)
      const question = await standaloneQuestion(requireLlm(llm), message, data.chatHistory)
      return searchPlanned.with({ question, query: question, tried: [] })
    },
  )

  workflow.step('retrieve', { accepts: [searchPlanned], emits: [retrieved] }, async ({ data }) => {
    const nodes = await withProgress(
      'Search the documents',
      () => retriever.retrieve(data.query),
      ({ length }) => `${count(length, 'passage')} for “${data.query}”`,
    )
    return retrieved.with({ ...data, nodes })
  })

  workflow.step('rerank', { accepts: [retrieved], emits: [reranked] }, async ({ data }) => {
    if (data.nodes.length === 0) return reranked.with(data)
    const nodes = await withProgress(
      'Rank the passages',
      async () => reranker.postprocessNodes(data.nodes, data.question),
      ({ length }) => `${length} kept`,
    )
    return reranked.with({ ...data, nodes })
  })

  workflow.step(
    'review',
    { accepts: [reranked], emits: [reviewed, searchPlanned] },
    async ({ data }) => {
      const { question, nodes } = data
      const tried = [...data.tried, data.query]
      if (nodes.length > 0 || tried.length >= maxSearches) return reviewed.with(data)
      const { message } = await requireLlm(llm).chat({
        messages: [
          { role: 'system', content: rephrasing },
          { role: 'user', content: JSON.stringify({ question, searches: tried }) },
        ],
      })
      return searchPlanned.with({ question, query: extractText(message.content).trim(), tried })
    },
  )

  workflow.step(
    'synthesize',
    { accepts: [reviewed], emits: [sourceEvent, stopAgentEvent] },
    async ({ data }) => {
      const { sendEvent } = getContext()
      const { question: query, nodes } = data
      if (nodes.length > 0) sendEvent(toSourceEvent(nodes))
      const answer = await getResponseSynthesizer('compact', { llm }).synthesize(
        { query, nodes },
        true,
      )
      return stopAgentEvent.with({ result: await streamText(answer, sendEvent) })
    },
  )

  return workflow
}
