import {
  artifactEvent,
  type ChatMessage,
  createWorkflow,
  extractLastArtifact,
  getContext,
  humanInputEvent,
  humanResponseEvent,
  LlamaIndexServer,
  Settings,
  sourceEvent,
  startAgentEvent,
  stopAgentEvent,
  toAgentRunEvent,
  WorkflowEvent,
  workflowEvent,
  writeResponseToStream,
} from 'flowhost/compat'

class WeatherEvent extends WorkflowEvent<{ type: 'weather'; data: string }> {}

const stageEvent = workflowEvent<{ type: 'stage' | 'data-stage'; data: string }>()
const draftEvent = workflowEvent<{ type: 'draft'; data: string }>()
const answered = humanResponseEvent<{ type: 'human_response'; data: { note: string } }>()
const asked = humanInputEvent<{ type: 'sign_off'; data: string; response: typeof answered }>()

function logbook(body: { messages: ChatMessage[] }) {
  const earlier = extractLastArtifact(body, 'document')?.data.content ?? ''
  const workflow = createWorkflow()

  workflow.handle([startAgentEvent], ({ data }) => {
    getContext().sendEvent(
      stageEvent.with({ type: 'stage', data: 'begun' }),
      stageEvent.with({ type: 'data-stage', data: 'drafting' }),
      new WeatherEvent({ type: 'weather', data: 'dry' }),
      sourceEvent.with({ type: 'sources', data: { nodes: [] } }),
      toAgentRunEvent({ agent: 'Clerk', text: 'Writing', type: 'progress', current: 0, total: 2 }),
    )
    return draftEvent.with({ type: 'draft', data: `${earlier}${data.userInput};` })
  })

  workflow.handle([draftEvent], ({ data: draft }) => {
    const data = { title: 'Log', type: 'markdown', content: draft.data }
    getContext().sendEvent(
      artifactEvent.with({ type: 'artifact', data: { type: 'document', created_at: 1, data } }),
    )
    return asked.with({ type: 'sign_off', data: 'Right?', response: answered })
  })

  workflow.handle([answered], async ({ data }) => {
    const messages = body.messages.concat({ role: 'user', content: data.data.note })
    const stream = await Settings.llm.chat({ messages, stream: true })
    const result = await writeResponseToStream(stream, getContext().sendEvent)
    return stopAgentEvent.with({ result })
  })
  return workflow
}

new LlamaIndexServer({ workflow: logbook, suggestNextQuestions: false }).start()
