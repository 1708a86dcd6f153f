import { z } from 'zod'
import {
  agent,
  type AgentInputData,
  agentStreamEvent,
  artifactEvent,
  ChatServer,
  createWorkflow,
  getContext,
  openai,
  startAgentEvent,
  stopAgentEvent,
  tool,
  type Workflow,
} from '../../dist/lib/index.js'
import { type Plan, planOf, produce, word } from '../plan.ts'

const llm = openai({ baseURL: process.env.MODEL_URL, model: 'bench' })
const page = tool({
  name: 'page',
  description: 'Gives a page of 50 KB.',
  parameters: z.object({ number: z.number() }),
  execute: ({ number }) => `Line of page ${number}.\n`.repeat(4000).slice(0, 50_000),
})

/** A workflow that says what `findPlan` tells it to. */
function speaker(findPlan: (input: AgentInputData) => Plan): Workflow {
  return createWorkflow().handle([startAgentEvent], async ({ data }) => {
    const { sendEvent } = getContext()
    await produce(findPlan(data), (delta) => sendEvent(agentStreamEvent.with({ delta })))
    return stopAgentEvent.with({ result: '' })
  })
}

await new ChatServer({
  workflow: (body) => speaker(() => planOf(body)),
  workflows: {
    userInput: () => speaker(({ userInput }) => JSON.parse(String(userInput))),
    chatHistory: () =>
      speaker(({ chatHistory }) => JSON.parse(String(chatHistory?.at(-2)?.content))),
    agent: () => agent({ llm, tools: [page], maxIterations: 200 }),
    artifact: (body) =>
      createWorkflow().handle([startAgentEvent], async () => {
        const { sendEvent } = getContext()
        let content = ''
        await produce(planOf(body), () => {
          content += word.repeat(4)
          const data = { title: 'Plan', content, type: 'markdown' as const }
          const artifact = { type: 'document' as const, created_at: Date.now(), data }
          sendEvent(artifactEvent.with({ type: 'data-artifact', id: 'plan', data: artifact }))
        })
        return stopAgentEvent.with({ result: '' })
      }),
    sleep: () =>
      createWorkflow().step('sleep', { accepts: [startAgentEvent] }, () => {
        getContext().sendEvent(stopAgentEvent.with({ result: '' }), { delayMs: 86_400_000 })
      }),
  },
}).start()
