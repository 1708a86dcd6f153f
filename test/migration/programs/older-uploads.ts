import { readFile } from 'node:fs/promises'
import type { UIMessage } from '@ai-sdk/react'
import {
  agent,
  agentStreamEvent,
  createStatefulMiddleware,
  createWorkflow,
  extractFileAttachments,
  getStoredFilePath,
  LlamaIndexServer,
  ServerMessage,
  Settings,
  startAgentEvent,
  stopAgentEvent,
  tool,
} from 'flowhost/compat'
import { z } from 'zod/v3'

async function byTool({ messages }: { messages: UIMessage[] }) {
  const ids = new ServerMessage(messages.at(-1)!).attachments.map(({ id }) => id)
  const olderIds = extractFileAttachments(messages).map(({ id }) => id)
  const open = tool(
    ({ id }) => {
      if (!ids.includes(id) || !olderIds.includes(id)) throw new Error('It is not attached.')
      return readFile(getStoredFilePath({ id }), 'utf8')
    },
    { name: 'open', description: `Opens ${ids.join()}`, parameters: z.object({ id: z.string() }) },
  )
  return agent({ tools: [open], systemPrompt: 'You check invoices.' })
}

function byPrompt({ messages }: { messages: UIMessage[] }) {
  const files = messages.flatMap((message) => new ServerMessage(message).attachments)
  const { withState, getContext } = createStatefulMiddleware(() => ({ invoice: files.at(-1)! }))

  return withState(createWorkflow()).handle([startAgentEvent], async ({ data }) => {
    const { state, sendEvent } = getContext()
    const prompt = `${data.userInput}: ${await readFile(state.invoice.path, 'utf8')}`
    for await (const { text, raw } of await Settings.llm.complete({ prompt, stream: true })) {
      sendEvent(agentStreamEvent.with({ delta: text, response: text, currentAgentName: 'a', raw }))
    }
    sendEvent(stopAgentEvent.with({ result: '' }))
  })
}

new LlamaIndexServer({
  workflows: { byTool, byPrompt },
  uiConfig: { enableFileUpload: true },
  suggestNextQuestions: false,
}).start()
