// The floor: bare node:http writing the same frames as the baseline.
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { planOf, produce } from '../plan.ts'

createServer(async (request, response) => {
  const plan = planOf(JSON.parse(await text(request)))
  const write = (frame: object): boolean => response.write(`data: ${JSON.stringify(frame)}\n\n`)
  response.writeHead(200, { 'Content-Type': 'text/event-stream' })
  write({ type: 'start' })
  write({ type: 'text-start', id: 'text' })
  await produce(plan, (delta) => write({ type: 'text-delta', id: 'text', delta }))
  write({ type: 'text-end', id: 'text' })
  write({ type: 'finish' })
  response.end('data: [DONE]\n\n')
}).listen(Number(process.env.PORT), '127.0.0.1')
