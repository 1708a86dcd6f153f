import { existsSync, readFileSync } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import {
  type ChatBody,
  ChatServer,
  createWorkflow,
  extractText,
  getContext,
  startAgentEvent,
  stopAgentEvent,
  toServerMessage,
  type Workflow,
  workflowEvent,
} from '../../lib/index.ts'
import { scriptedModel } from '../../lib/testing/scripted-model.ts'
import { writer } from '../../workflows/index.ts'
import type { Reply, Step } from './director.ts'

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

/** The ready writer, whose model gives these replies. */
function scriptedWriter(replies: Reply[], messages: ChatBody['messages']): Workflow {
  async function* until(cue: string, text: string): AsyncGenerator<string> {
    yield text
    await perform({ cue })
  }
  const script = replies.map(({ text = '', until: cue, ...rest }) => ({
    ...rest,
    text: cue ? until(cue, text) : text,
  }))
  return writer({ llm: scriptedModel(script), messages })
}

// With replies for it, the writer answers. Otherwise a message names the script to perform, and
// any other is answered with the last artifact's text.
await new ChatServer({
  suggestNextQuestions: false,
  workflow: ({ messages }) => {
    if (existsSync('replies.json')) {
      return scriptedWriter(JSON.parse(readFileSync('replies.json', 'utf8')), messages)
    }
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
