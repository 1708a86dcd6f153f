import { existsSync, readFileSync } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import {
  ChatServer,
  createWorkflow,
  extractText,
  getContext,
  startAgentEvent,
  stopAgentEvent,
  toServerMessage,
  workflowEvent,
} from '../../lib/index.ts'
import type { Step } from './director.ts'

const partEvent = workflowEvent<unknown>({ streamOnly: true })

async function perform(step: Step): Promise<void> {
  const { sendEvent, signal } = getContext()
  if ('cue' in step) {
    while (!existsSync(`cues/${step.cue}`)) await setTimeout(10, undefined, { signal })
  } else if ('letters' in step) {
    for (const [index, delta] of [...step.letters].entries()) {
      sendEvent(partEvent.with({ type: 'text-delta', id: 'letters', delta }))
      if (index % 20 === 0) await setTimeout(1)
    }
  } else {
    sendEvent(partEvent.with(step))
  }
}

// A message names the script to perform. Any other is answered with the last artifact's text.
await new ChatServer({
  suggestNextQuestions: false,
  workflow: ({ messages }) => {
    const workflow = createWorkflow()
    workflow.handle([startAgentEvent], async ({ data }) => {
      const script = `scripts/${extractText(data.userInput)}.json`
      if (!existsSync(script)) {
        const last = messages.flatMap((message) => toServerMessage(message).artifacts).at(-1)
        return stopAgentEvent.with({ result: `Last: ${JSON.stringify(last?.data)}` })
      }
      for (const step of JSON.parse(readFileSync(script, 'utf8')) as Step[]) await perform(step)
      return stopAgentEvent.with({ result: 'Here it is.' })
    })
    return workflow
  },
}).start()
