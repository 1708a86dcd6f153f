import { ChatServer } from 'flowhost'
import { readyWorkflows } from 'flowhost/workflows'
import { workflowFactory } from './src/app/workflow.ts'

void new ChatServer({
  workflows: {
    assistant: {
      title: 'Assistant',
      factory: workflowFactory,
      starterQuestions: ['How long do I have to return an item?'],
    },
    ...readyWorkflows,
  },
  uiConfig: {
    enableFileUpload: true,
    showReasoning: true,
    componentsDir: 'components',
    devMode: process.argv.includes('--dev'),
  },
}).start()
