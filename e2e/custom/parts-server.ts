import {
  type ChatBody,
  ChatServer,
  createWorkflow,
  extractText,
  getContext,
  startAgentEvent,
  stopAgentEvent,
  workflowEvent,
} from 'flowhost'
import { digest } from '../../workflows/index.ts'

const partEvent = workflowEvent<unknown>({ streamOnly: true })

/** Sends the parts that the message lists as JSON, and repeats any other message. */
function parts({ mood }: ChatBody) {
  const workflow = createWorkflow()
  workflow.handle([startAgentEvent], ({ data }) => {
    const text = extractText(data.userInput)
    if (!text.startsWith('[')) return stopAgentEvent.with({ result: `Heard ${text} (${mood})` })
    for (const part of JSON.parse(text)) getContext().sendEvent(partEvent.with(part))
    return stopAgentEvent.with({ result: 'That is all.' })
  })
  return workflow
}

await new ChatServer({
  workflows: { parts, digest: { title: 'Digest', factory: () => digest() } },
  uiConfig: { title: 'Garden shop', componentsDir: 'components' },
}).start()
