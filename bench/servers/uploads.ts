import {
  agentStreamEvent,
  ChatServer,
  createWorkflow,
  getContext,
  startAgentEvent,
  stopAgentEvent,
} from '../../dist/lib/index.js'
import { word } from '../plan.ts'

await new ChatServer({
  workflow: () =>
    createWorkflow().handle([startAgentEvent], () => {
      getContext().sendEvent(agentStreamEvent.with({ delta: word }))
      return stopAgentEvent.with({ result: '' })
    }),
  auth: () => ({ id: 'admin' }),
  access: { admins: () => true },
  uiConfig: { enableFileUpload: true },
}).start()
