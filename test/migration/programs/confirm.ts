import {
  createWorkflow,
  humanInputEvent,
  humanResponseEvent,
  LlamaIndexServer,
  startAgentEvent,
  stopAgentEvent,
  withSnapshot,
} from 'flowhost'

const answered = humanResponseEvent<{ type: 'data-human_response'; data: { go: boolean } }>()
const asked = humanInputEvent<{
  type: 'data-confirm'
  data: { action: string }
  response: typeof answered
}>()

function careful() {
  const workflow = withSnapshot(createWorkflow())
  workflow.handle([startAgentEvent], () =>
    asked.with({ type: 'data-confirm', data: { action: 'shear' }, response: answered }),
  )
  workflow.handle([answered], ({ data }) =>
    stopAgentEvent.with({ result: data.data.go ? 'Sheared.' : 'Left alone.' }),
  )
  return workflow
}

new LlamaIndexServer({ workflow: careful, suggestNextQuestions: false }).start()
