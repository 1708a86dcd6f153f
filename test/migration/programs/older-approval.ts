import {
  type ChatMessage,
  chatWithTools,
  createWorkflow,
  getContext,
  humanInputEvent,
  humanResponseEvent,
  LlamaIndexServer,
  runEvent,
  Settings,
  startAgentEvent,
  stopAgentEvent,
  streamText,
  tool,
  type ToolCallLLM,
  withSnapshot,
  workflowEvent,
} from 'flowhost/compat'
import { z } from 'zod/v3'

const openGate = tool({
  name: 'open_gate',
  description: 'Opens a gate of the farm',
  parameters: z.object({ gate: z.string() }),
  execute: async ({ gate }) => `The ${gate} gate is open.`,
})

// The question's type names an event that is declared after it.
const asked = humanInputEvent<{
  type: 'data-gate'
  data: { gate: string }
  response: typeof answered
}>()
const answered = humanResponseEvent<{
  type: 'data-human_response'
  data: { gate: string; go: boolean }
}>()
const settled = workflowEvent<string>()

function gatekeeper(body: unknown) {
  const { messages } = body as { messages: ChatMessage[] }
  const llm = Settings.llm as ToolCallLLM
  const workflow = withSnapshot(createWorkflow())

  workflow.handle([startAgentEvent], async ({ data: { userInput, chatHistory = [] } }) => {
    const conversation = chatHistory.concat({ role: 'user', content: userInput })
    const { toolCalls } = await chatWithTools(llm, [openGate], conversation)
    const call = toolCalls.find(({ name }) => name === openGate.metadata.name)
    const gate = call?.input?.gate as string
    if (!gate) return settled.with('')
    return asked.with({ type: 'data-gate', data: { gate }, response: answered })
  })

  workflow.handle([answered], async ({ data: { data: decision } }) => {
    if (!decision.go) return settled.with('It stays shut.')
    const show = (status: 'pending' | 'success', description: string) =>
      getContext().sendEvent(
        runEvent.with({ type: 'data-event', data: { status, title: 'Gate', description } }),
      )
    show('pending', 'Opening')
    const outcome = (await openGate.call({ gate: decision.gate })) as string
    show('success', outcome)
    return settled.with(outcome)
  })

  workflow.handle([settled], async ({ data: news }) => {
    if (news) messages.push({ role: 'user', content: news })
    const chunks = await llm.chat({ messages, stream: true })
    return stopAgentEvent.with({ result: await streamText(chunks, getContext().sendEvent) })
  })
  return workflow
}

new LlamaIndexServer({ workflow: gatekeeper, suggestNextQuestions: false }).start()
