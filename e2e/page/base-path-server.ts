import { ChatServer } from 'flowhost'
import { readyWorkflows } from '../../workflows/index.ts'

await new ChatServer({
  workflows: readyWorkflows,
  basePath: '/help/desk',
  frameAncestors: ['https://shop.example'],
  uiConfig: { componentsDir: 'components' },
}).start()
