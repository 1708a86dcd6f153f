import type { UIMessage } from '@ai-sdk/react'
import {
  agentStreamEvent,
  artifactEvent,
  ChatMemoryBuffer,
  createStatefulMiddleware,
  createWorkflow,
  getMessageTextContent,
  LlamaIndexServer,
  type MessageContent,
  Settings,
  startAgentEvent,
  stopAgentEvent,
  toServerMessage,
  workflowEvent,
} from 'flowhost/compat'
import { z } from 'zod/v3'

export const stageSchema = z.object({
  type: z.literal('data-stage'),
  data: z.object({ name: z.enum(['query', 'report']), note: z.string().optional() }),
})

const stageEvent = workflowEvent<z.infer<typeof stageSchema>>()
const wishEvent = workflowEvent<{ wish: MessageContent; earlier?: string | undefined }>()
const writtenEvent = workflowEvent<object>()

function queryWriter({ messages }: { messages: UIMessage[] }) {
  const { llm } = Settings
  const shown = messages.map(toServerMessage).flatMap(({ artifacts }) => artifacts)
  const { withState, getContext } = createStatefulMiddleware(() => ({
    memory: new ChatMemoryBuffer({ llm }),
    latest: shown.at(-1),
  }))
  const workflow = withState(createWorkflow())

  workflow.handle([startAgentEvent], async ({ data: { userInput: wish, chatHistory = [] } }) => {
    const { memory, latest } = getContext().state
    memory.set(chatHistory)
    memory.put({ role: 'user', content: wish })
    return wishEvent.with({ wish, earlier: latest && JSON.stringify(latest) })
  })

  workflow.handle([wishEvent], async ({ data: { wish, earlier = 'nothing' } }) => {
    const { state, sendEvent } = getContext()
    sendEvent(stageEvent.with({ type: 'data-stage', data: { name: 'query' } }))
    const prompt = `SQL for "${getMessageTextContent(wish)}", from ${earlier}`
    const { text: code } = await llm.complete({ prompt })
    state.memory.put({ role: 'assistant', content: code })
    const data = { language: 'sql', file_name: 'herd.sql', code }
    sendEvent(
      artifactEvent.with({ type: 'data-artifact', data: { type: 'code', created_at: 1, data } }),
    )
    return writtenEvent.with({})
  })

  workflow.handle([writtenEvent], async () => {
    const { state, sendEvent } = getContext()
    const instruction = { role: 'system' as const, content: 'Say what it does.' }
    const messages = [...(await state.memory.getMessages()), instruction]
    const chunks = await llm.chat({ messages, stream: true })
    sendEvent(stageEvent.with({ type: 'data-stage', data: { name: 'report' } }))
    let result = ''
    for await (const raw of chunks) {
      const { delta } = raw
      result += delta
      sendEvent(agentStreamEvent.with({ delta, response: '', currentAgentName: 'clerk', raw }))
    }
    return stopAgentEvent.with({ result })
  })
  return workflow
}

new LlamaIndexServer({
  workflow: queryWriter,
  uiConfig: { componentsDir: 'components' },
  suggestNextQuestions: false,
}).start()
