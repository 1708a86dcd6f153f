import { ChatServer } from 'flowhost'
import { readyWorkflows } from '../../workflows/index.ts'

await new ChatServer({ workflows: readyWorkflows, ...JSON.parse(process.env.OPTIONS!) }).start()
