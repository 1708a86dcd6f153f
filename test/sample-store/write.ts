// Writes a sample store of the current format into the working directory. After a change of
// format, run it in a new folder under fixtures/, and leave the older ones as they are.
import { mkdirSync, writeFileSync } from 'node:fs'
import { Sqlite } from '../../lib/core/sqlite.ts'
import { openai } from '../../lib/index.ts'
import '../clean-environment.ts'
import { Client, userMessage } from '../client.ts'
import { startScriptedModel } from '../scripted-model.ts'
import { serveApi } from '../serve-api.ts'
import { sampleApp } from './app.ts'

mkdirSync('data')
writeFileSync('data/returns.md', '# Returns\n\nUnused items may be returned within 30 days.\n')
const model = await startScriptedModel([
  { toolCalls: [{ id: 'call_1', name: 'order', args: { count: 40 } }] },
])
const server = await serveApi(sampleApp(openai({ model: 'scripted', baseURL: model.url })))
const api = new Client(server.url)

await api.ask({ id: 'branches', message: userMessage('red', 'red') })
await api.ask({ id: 'branches', message: userMessage('green', 'green'), parentId: null })
await api.ask({ id: 'approval', message: 'Order chairs', workflow: 'orders' })
await api.ask({ id: 'digest', message: 'returns', workflow: 'digest' })
const { url } = await (await api.upload('code.txt', 'The locker code is 4711.')).json()
const parts = [{ type: 'file', url, mediaType: 'text/plain', filename: 'code.txt' }]
await api.ask({ id: 'upload', message: { parts }, workflow: 'search' })
await api.ask({ id: 'webhook', message: 'pay', workflow: 'waits' })
await api.ask({ id: 'webhook', message: '60000', workflow: 'waits' })

await server.close()
await model.close()

// Free pages still hold deleted rows, this machine's name among them.
new Sqlite('storage/chats.db').exec('VACUUM')
