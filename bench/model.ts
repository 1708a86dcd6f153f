import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { type Plan, produce } from './plan.ts'

interface ChatRequest {
  messages: { role: string; content: string }[]
}

/** Speaks Chat Completions, and does what the plan in the last question says. */
async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (request.method !== 'POST') return void response.writeHead(404).end()
  const { messages } = (await json(request)) as ChatRequest
  const plan: Plan = JSON.parse(messages.findLast(({ role }) => role === 'user')!.content)
  const calls = messages.filter(({ role }) => role === 'tool').length
  const send = (delta: object, finish_reason: string | null = null): void => {
    const choices = [{ index: 0, delta, finish_reason }]
    const chunk = { id: 'reply', object: 'chat.completion.chunk', model: 'bench', choices }
    response.write(`data: ${JSON.stringify(chunk)}\n\n`)
  }

  response.writeHead(200, { 'Content-Type': 'text/event-stream' })
  if (calls < (plan.toolCalls ?? 0)) {
    const call = { name: 'page', arguments: JSON.stringify({ number: calls }) }
    send({ tool_calls: [{ index: 0, id: `call${calls}`, function: call }] }, 'tool_calls')
  } else {
    await produce(plan, (content) => send({ content }))
    send({}, 'stop')
  }
  response.end('data: [DONE]\n\n')
}

/** Runs in the benchmark's own process, so that no server's CPU time includes it. */
export async function startModel(): Promise<{ env: { MODEL_URL: string }; stop(): void }> {
  const server = createServer((request, response) => void answer(request, response))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address() as AddressInfo
  return {
    env: { MODEL_URL: `http://127.0.0.1:${port}/v1` },
    stop: () => server.close().closeAllConnections(),
  }
}
