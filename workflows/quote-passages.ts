import {
  createWorkflow,
  extractText,
  getContext,
  type NodeWithScore,
  sourceEvent,
  startAgentEvent,
  stopAgentEvent,
  toSourceEvent,
  type Workflow,
  workflowEvent,
} from 'flowhost'
import { retrieverOf, type SearchOptions } from './options.ts'
import { placeOf, quote } from './quoting/quote.ts'

const found = workflowEvent<{ question: string; nodes: NodeWithScore[] }>({ name: 'found' })

export const quotePassagesEvents = { found }

/** Answers with the best passages, word for word. It needs no model. */
export function quotePassages(options: SearchOptions = {}): Workflow {
  const retriever = retrieverOf(options, 3)
  const workflow = createWorkflow()

  workflow.step('retrieve', { accepts: [startAgentEvent], emits: [found] }, async ({ data }) => {
    const question = extractText(data.userInput)
    const nodes = await retriever.retrieve(question)
    // With no model to ignore them, passages far behind the best one would only mislead.
    const cutoff = (nodes[0]?.score ?? 0) / 2
    return found.with({ question, nodes: nodes.filter(({ score }) => score >= cutoff) })
  })

  workflow.step('quote', { accepts: [found], emits: [sourceEvent, stopAgentEvent] }, ({ data }) => {
    const { question, nodes } = data
    if (nodes.length === 0) {
      const result = 'I found no passage about that. Try other words, or add a document to `data/`.'
      return stopAgentEvent.with({ result })
    }
    getContext().sendEvent(toSourceEvent(nodes))
    const lead = nodes.length === 1 ? 'This passage matches best:' : 'These passages match best:'
    const quotes = nodes.map(
      ({ node }) => `${quote(node, question)}\n\n— ${placeOf(node)} [citation:${node.id_}]`,
    )
    return stopAgentEvent.with({ result: [lead, ...quotes].join('\n\n') })
  })

  return workflow
}
