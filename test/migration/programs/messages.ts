import type { UIMessage } from '@ai-sdk/react'
import type { UIMessage as Message } from 'ai-v5'
import {
  createWorkflow,
  LlamaIndexServer,
  startAgentEvent,
  stopAgentEvent,
  toServerMessage,
} from 'flowhost'

function describe(messages: UIMessage[] | Message[]) {
  const read = messages.map(toServerMessage)
  return {
    artifacts: read.flatMap((message) => message.artifacts).map(({ type }) => type),
    code: read[1]?.getLastArtifact('code')?.data.file_name,
    document: read[1]?.getLastArtifact('document')?.data.title,
    attachments: read.at(-1)?.attachments.map(({ data }) => data.filename),
    last: read.at(-1)?.llamaindexMessage,
  }
}

function reporter(report: object) {
  const workflow = createWorkflow()
  workflow.handle([startAgentEvent], ({ data }) =>
    stopAgentEvent.with({ result: JSON.stringify({ ...report, ...data }) }),
  )
  return workflow
}

new LlamaIndexServer({
  workflows: {
    version5: (chatBody: { messages: Message[] }) => reporter(describe(chatBody.messages)),
    version6: (chatBody: { messages: UIMessage[] }) => reporter(describe(chatBody.messages)),
  },
  suggestNextQuestions: false,
}).start()
