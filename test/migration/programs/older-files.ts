import { readFileSync } from 'node:fs'
import type { UIMessage } from '@ai-sdk/react'
import {
  createWorkflow,
  extractFileAttachments,
  type FileData,
  LlamaIndexServer,
  type Message,
  ServerMessage,
  startAgentEvent,
  stopAgentEvent,
} from 'flowhost/compat'

function fromParts(messages: UIMessage[]) {
  return messages
    .flatMap((message) => new ServerMessage(message).attachments)
    .map((part) => {
      const { filename }: FileData = part.data
      return `${filename}: ${readFileSync(part.path, 'utf8')}`
    })
}

function reader({ messages }: { messages: Message[] }) {
  const result = JSON.stringify({
    said: messages.map(({ content, annotations }) => [
      content,
      ...annotations.map(({ type }) => type),
    ]),
    parts: fromParts(messages),
    files: extractFileAttachments(messages).map(({ path, size, type }) => [
      readFileSync(path, 'utf8'),
      size,
      type,
    ]),
  })
  return createWorkflow().handle([startAgentEvent], () => stopAgentEvent.with({ result }))
}

new LlamaIndexServer({
  workflow: reader,
  uiConfig: { enableFileUpload: true, devMode: true, componentsDir: 'components' },
  suggestNextQuestions: false,
}).start()
