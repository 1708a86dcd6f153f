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
import { inConversation } from './quoting/follow-up.ts'
import { placeOf, quote } from './quoting/quote.ts'

const found = workflowEvent<{ question: string; nodes: NodeWithScore[] }>({ name: 'found' })

export const quotePassagesEvents = { found }

/** Answers with the best passages, word for word. It needs no model. */
export function quotePassages(options: SearchOptions = {}): Workflow {
  const retriever = retrieverOf(options, 3)
  const workflow = createWorkflow()

  workflow.step('retrieve', { accepts: [startAgentEvent], emits: [found] }, async ({ data }) => {
    const question = extractText(data.userInput)
    const nodes =
      (await inConversation(question, data.chatHistory, options)) ??
      (await retriever.retrieve(question))
    return found.with({ question, nodes: worthQuoting(nodes) })
  })

  workflow.step('quote', { accepts: [found], emits: [sourceEvent, stopAgentEvent] }, ({ data }) => {
    const { question, nodes } = data
    if (nodes.length === 0) {
      const result = 'I found no passage about that. Try other words.'
      return stopAgentEvent.with({ result })
    }
    getContext().sendEvent(toSourceEvent(nodes))
    const quotes = nodes.map(
      ({ node }) => `${quote(node, question)}\n\n— ${placeOf(node)} [citation:${node.id_}]`,
    )
    return stopAgentEvent.with({ result: [introduce(nodes), ...quotes].join('\n\n') })
  })

  return workflow
}

/** With no model to ignore them, passages far behind the best would mislead, unless attached. */
function worthQuoting(nodes: NodeWithScore[]): NodeWithScore[] {
  const cutoff = (nodes[0]?.score ?? 0) / 2
  return nodes.filter(
    ({ node, score }) => score >= cutoff || (score > 0 && node.metadata.upload_id),
  )
}

function introduce(nodes: NodeWithScore[]): string {
  // The index offers the opening of an upload, with no score, when no word of it matches.
  if (nodes.every(({ node, score }) => score === 0 && node.metadata.upload_id)) {
    return 'No passage matches those words. This is how the attachment begins:'
  }
  return nodes.length === 1 ? 'This passage matches best:' : 'These passages match best:'
}
