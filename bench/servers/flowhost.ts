import {
  agentStreamEvent,
  ChatServer,
  createWorkflow,
  getContext,
  startAgentEvent,
  stopAgentEvent,
} from '../../dist/lib/index.js'
import { planOf, produce } from '../plan.ts'

await new ChatServer({
  workflow: (body) =>
    createWorkflow().handle([startAgentEvent], async () => {
      const { sendEvent } = getContext()
      await produce(planOf(body), (delta) => sendEvent(agentStreamEvent.with({ delta })))
      return stopAgentEvent.with({ result: '' })
    }),
  workflows: {
    sleep: () =>
      createWorkflow().step('sleep', { accepts: [startAgentEvent] }, () => {
        getContext().sendEvent(stopAgentEvent.with({ result: '' }), { delayMs: 86_400_000 })
      }),
  },
}).start()
