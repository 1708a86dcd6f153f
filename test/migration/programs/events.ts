import {
  createWorkflow,
  getContext,
  LlamaIndexServer,
  startAgentEvent,
  stopAgentEvent,
  WorkflowEvent,
  workflowEvent,
} from 'flowhost'
import type { Progress } from './progress-schema.ts'

class ProgressEvent extends WorkflowEvent<{ type: 'data-progress'; data: Progress }> {}

const reportEvent = workflowEvent<{
  type: 'data-artifact'
  data: {
    type: 'document'
    created_at: number
    data: { title: string; content: string; type: 'markdown' | 'html' }
  }
}>()

const looseEvent = workflowEvent<{ type: string; [field: string]: unknown }>()

function publisher() {
  const workflow = createWorkflow()
  workflow.handle([startAgentEvent], async () => {
    const { sendEvent } = getContext()
    sendEvent(new ProgressEvent({ type: 'data-progress', data: { phase: 'write', share: 0.5 } }))
    const report = { title: 'Herd', content: '# Herd', type: 'markdown' as const }
    sendEvent(
      reportEvent.with({
        type: 'data-artifact',
        data: { type: 'document', created_at: Date.now(), data: report },
      }),
    )
    sendEvent(looseEvent.with({ type: 'private-note', data: 'Not for the page' }))
    sendEvent(looseEvent.with({ type: 'data-image', data: { url: '/api/files/output/a.png' } }))
    sendEvent(looseEvent.with({ type: 'data-file', data: { url: '/api/files/output/a.csv' } }))
    sendEvent(looseEvent.with({ type: 'text-start', id: 'a' }))
    sendEvent(looseEvent.with({ type: 'text-delta', id: 'a', delta: 'Published.' }))
    sendEvent(looseEvent.with({ type: 'text-end', id: 'a' }))
    return stopAgentEvent.with({ result: 'Published.' })
  })
  return workflow
}

new LlamaIndexServer({ workflow: publisher, suggestNextQuestions: false }).start()
