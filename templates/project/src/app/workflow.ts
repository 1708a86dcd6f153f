import {
  type AgentInputData,
  ContextChatEngine,
  createWorkflow,
  extractText,
  getContext,
  type NodeWithScore,
  openIndex,
  Settings,
  standaloneQuestion,
  startAgentEvent,
  stopAgentEvent,
  streamText,
  toSourceEvent,
  workflowEvent,
} from 'flowhost'

// Only your own instructions belong here. Text from documents or users could give orders.
const systemPrompt = `You answer questions about the user's documents, from the passages and the conversation.
If they do not hold the answer, say so.`

// A saved run finds its events and steps again by their names.
const found = workflowEvent<AgentInputData & { nodes: NodeWithScore[] }>({ name: 'found' })
/** components/search.tsx draws this part. */
const searched = workflowEvent<{ type: 'data-search'; data: { passages: number } }>({
  name: 'searched',
})

/** Called for each message. It searches data/ and the chat's uploads, and answers with citations. */
export function workflowFactory() {
  const workflow = createWorkflow()

  workflow.step('search', { accepts: [startAgentEvent], emits: [found] }, async ({ data }) => {
    const { llm } = Settings
    const message = extractText(data.userInput)
    // "And abroad?" would find nothing, so the model first makes it a whole question.
    const query =
      llm && message ? await standaloneQuestion(llm, message, data.chatHistory) : message
    const index = await openIndex()
    const nodes = await index.asRetriever({ similarityTopK: 4 }).retrieve({ query })

    const { writeEventToStream } = getContext()
    writeEventToStream(searched.with({ type: 'data-search', data: { passages: nodes.length } }))
    if (nodes.length > 0) writeEventToStream(toSourceEvent(nodes))
    return found.with({ ...data, nodes })
  })

  workflow.step('answer', { accepts: [found], emits: [stopAgentEvent] }, async ({ data }) => {
    const { userInput: message, chatHistory, nodes } = data
    if (!Settings.llm) return stopAgentEvent.with({ result: bestPassage(nodes) })

    // The engine fits the conversation and the passages into the model's window. It sends the
    // passages as quoted data beside the question, and drops citations that the model makes up.
    const engine = new ContextChatEngine({
      systemPrompt,
      retriever: { retrieve: async () => nodes },
    })
    const answer = await engine.chat({ message, chatHistory, stream: true })
    return stopAgentEvent.with({ result: await streamText(answer, getContext().sendEvent) })
  })

  return workflow
}

/** The answer until a model is set. */
function bestPassage([best]: NodeWithScore[]): string {
  if (!best) return 'No passage matches. Set a model in .env to chat freely.'
  return `${best.node.text.replace(/^/gm, '> ')}\n\n[citation:${best.node.id_}]`
}
