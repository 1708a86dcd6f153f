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

// Only this workflow has a model, so the documents are quoted as they are.
const llm = openai({ baseURL: process.env.AGENT_MODEL_URL, apiKey: 'none', model: 'scripted' })

await new ChatServer({
  workflows: {
    documents: { title: 'Documents', factory: ({ messages }) => documentChat({ messages }) },
    agent: { title: 'Agent', factory: () => agent({ llm, tools: [] }) },
    memo: { title: 'Memo', factory: memo },
    broken: { title: 'Broken', factory: broken },
  },
  auth: oidc(),
  access: { documents: { 'hr/': ['hr'] }, admins: ['it'] },
  basePath: '/ask',
  uiConfig: { title: 'Acme' },
  suggestNextQuestions: false,
  limits: { fileBytes: 100_000 },
}).start()
