import {
  callTools,
  ChatMemoryBuffer,
  chatWithTools,
  createStatefulMiddleware,
  createWorkflow,
  getContext,
  LlamaIndexServer,
  openai,
  Settings,
  startAgentEvent,
  stopAgentEvent,
  wiki,
  workflowEvent,
} from 'flowhost'

Settings.llm = openai('gpt-4o')

const lookedUp = workflowEvent<string[]>()

async function research() {
  const { withState, getContext: getStatefulContext } = createStatefulMiddleware(() => ({
    memory: new ChatMemoryBuffer({ llm: Settings.llm }),
  }))
  const workflow = withState(createWorkflow())

  workflow.handle([startAgentEvent], async ({ data }) => {
    const { state, sendEvent } = getContext()
    state.asked = data.userInput
    const tools = [wiki()]
    const turn = await chatWithTools(Settings.llm, tools, data.chatHistory)
    const results = await callTools({ tools, toolCalls: turn.toolCalls })
    for (const result of results) getStatefulContext().state.memory.put(result)
    sendEvent(lookedUp.with(turn.getToolNames()))
  })

  workflow.handle([lookedUp], async ({ data: names }) => {
    const remembered = await getStatefulContext().state.memory.getAllMessages()
    const result = `${getContext().state.asked} ${names.join()}: ${remembered.length}`
    return stopAgentEvent.with({ result })
  })
  return workflow
}

new LlamaIndexServer({ workflow: research, suggestNextQuestions: false }).start()
