import { ChatServer } from 'flowhost'
import { leaveRequest } from '../../workflows/index.ts'

await new ChatServer({
  workflow: ({ messages }) =>
    leaveRequest({ messages, approvers: ['managers'], remindAfterMs: 500 }),
  auth({ headers }) {
    const name = headers.get('x-user') ?? 'Ann'
    return { id: name.toLowerCase(), name, groups: name === 'Ann' ? [] : ['managers'] }
  },
  uiConfig: { devMode: true },
}).start()
