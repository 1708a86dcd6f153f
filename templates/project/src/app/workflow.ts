import {
  createWorkflow,
  extractText,
  getContext,
  type NodeWithScore,
  openIndex,
  Settings,
  startAgentEvent,
  stopAgentEvent,
  streamText,
  toSourceEvent,
  workflowEvent,
} from 'flowhost'

const found = workflowEvent<{ question: string; nodes: NodeWithScore[] }>({ name: 'found' })
/** components/search.tsx draws this part. */
const searched = workflowEvent<{ type: 'data-search'; data: { passages: number } }>({
  name: 'searched',
})

/** Called for each message. It searches data/, and answers from what it finds. */
export function workflowFactory() {
  const workflow = createWorkflow()

  workflow.step('search', { accepts: [startAgentEvent], emits: [found] }, async ({ data }) => {
    const question = extractText(data.userInput)
    const index = await openIndex()
    const nodes = await index.asRetriever({ similarityTopK: 3 }).retrieve({ query: question })
    const { writeEventToStream } = getContext()
    writeEventToStream(searched.with({ type: 'data-search', data: { passages: nodes.length } }))
    writeEventToStream(toSourceEvent(nodes))
    return found.with({ question, nodes })
  })

  workflow.step('answer', { accepts: [found], emits: [stopAgentEvent] }, async ({ data }) => {
    const passages = data.nodes.map(({ node }) => `${node.text} [citation:${node.id_}]`)
    if (!Settings.llm) {
      const result = passages[0] ?? 'No passage matches. Set a model in .env to chat freely.'
      return stopAgentEvent.with({ result })
    }
    const instructions = 'Answer from these passages, and repeat the citation of each one you use.'
    const stream = await Settings.llm.chat({
      stream: true,
      messages: [
        { role: 'system', content: [instructions, ...passages].join('\n\n') },
        { role: 'user', content: data.question },
      ],
    })
    return stopAgentEvent.with({ result: await streamText(stream, getContext().sendEvent) })
  })

  return workflow
}
