import {
  type ChatBody,
  ChatServer,
  createWorkflow,
  extractText,
  getContext,
  humanInputEvent,
  humanResponseEvent,
  startAgentEvent,
  stopAgentEvent,
  workflowEvent,
} from 'flowhost'
import { z } from 'zod'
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

/** Asks with a part whose component is broken. */
function question() {
  const ask = humanInputEvent()
  const response = humanResponseEvent({ schema: z.object({ approved: z.boolean() }) })
  return createWorkflow()
    .handle([startAgentEvent], () => ask.with({ type: 'data-throwing', data: 'Go on?', response }))
    .handle([response], ({ data }) => stopAgentEvent.with({ result: JSON.stringify(data.data) }))
}

await new ChatServer({
  workflows: {
    parts,
    question: { title: 'Question', factory: question },
    digest: { title: 'Digest', factory: () => digest() },
  },
  uiConfig: { title: 'Garden shop', componentsDir: 'components' },
}).start()
