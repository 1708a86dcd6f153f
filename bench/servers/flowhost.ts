import { z } from 'zod'
import {
  agent,
  agentStreamEvent,
  artifactEvent,
  ChatServer,
  createWorkflow,
  getContext,
  openai,
  startAgentEvent,
  stopAgentEvent,
  tool,
} from '../../dist/lib/index.js'
import { planOf, produce, word } from '../plan.ts'

const llm = openai({ baseURL: process.env.MODEL_URL, model: 'bench' })
const page = tool({
  name: 'page',
  description: 'Gives a page of 50 KB.',
  parameters: z.object({ number: z.number() }),
  execute: ({ number }) => `Line of page ${number}.\n`.repeat(4000).slice(0, 50_000),
})

await new ChatServer({
  workflow: (body) =>
    createWorkflow().handle([startAgentEvent], async () => {
      const { sendEvent } = getContext()
      await produce(planOf(body), (delta) => sendEvent(agentStreamEvent.with({ delta })))
      return stopAgentEvent.with({ result: '' })
    }),
  workflows: {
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
