import { ChatServer } from 'flowhost'
import { readyWorkflows } from './workflows/index.ts'

await new ChatServer({
  workflows: readyWorkflows,
  uiConfig: {
    enableFileUpload: true,
    showReasoning: true,
    componentsDir: 'components',
    devMode: process.argv.includes('--dev'),
    workflowFile: 'workflows/ready-workflows.ts',
  },
}).start()
