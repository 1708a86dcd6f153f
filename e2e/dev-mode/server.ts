import { pathToFileURL } from 'node:url'
import { ChatServer } from 'flowhost'

const { workflowFactory } = await import(pathToFileURL('src/app/workflow.ts').href)

await new ChatServer({
  workflow: workflowFactory,
  uiConfig: { devMode: true, componentsDir: 'components' },
}).start()
