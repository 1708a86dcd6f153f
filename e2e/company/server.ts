import {
  agent,
  artifactEvent,
  ChatServer,
  createWorkflow,
  getContext,
  oidc,
  openai,
  startAgentEvent,
  stopAgentEvent,
  workflowEvent,
} from 'flowhost'
import { documentChat } from '../../workflows/index.ts'

function memo() {
  return createWorkflow().handle([startAgentEvent], () => {
    const data = { title: 'Memo', type: 'markdown', content: 'The office **closes** on Friday.' }
    getContext().sendEvent(
      artifactEvent.with({
        type: 'data-artifact',
        data: { type: 'document', created_at: 1, data },
      }),
    )
    return stopAgentEvent.with({ result: 'Here is the memo.' })
  })
}

function broken() {
  return createWorkflow().handle([startAgentEvent], () => {
    throw new Error('It broke.')
  })
}

function reminder() {
  const due = workflowEvent<null>()
  return createWorkflow()
    .step('wait', { accepts: [startAgentEvent] }, () =>
      getContext().sendEvent(due.with(null), { delayMs: 86_400_000 }),
    )
    .step('remind', { accepts: [due] }, () => stopAgentEvent.with({ result: 'It is time.' }))
}

// Only this workflow has a model, so the documents are quoted as they are.
const llm = openai({ baseURL: process.env.AGENT_MODEL_URL, apiKey: 'none', model: 'scripted' })

await new ChatServer({
  workflows: {
    documents: { title: 'Documents', factory: ({ messages }) => documentChat({ messages }) },
    agent: { title: 'Agent', factory: () => agent({ llm, tools: [] }) },
    memo: { title: 'Memo', factory: memo },
    reminder: { title: 'Reminder', factory: reminder },
    broken: { title: 'Broken', factory: broken },
  },
  schedules: [{ name: 'leap day', cron: '0 8 29 2 *', workflow: 'memo', message: 'Memo' }],
  auth: oidc(),
  access: { documents: { 'hr/': ['hr'] }, admins: ['it'] },
  basePath: '/ask',
  uiConfig: { title: 'Acme' },
  suggestNextQuestions: false,
  limits: { fileBytes: 100_000 },
}).start()
