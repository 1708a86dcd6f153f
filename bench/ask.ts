import { randomUUID } from 'node:crypto'
import { Agent, request } from 'node:http'
import { now, type Plan, word } from './plan.ts'

export interface Timing {
  firstDeltaMs: number
  totalMs: number
}

export interface Route {
  path?: string
  workflow?: string
  /** Adds the message to this stored chat. Default: a new chat. */
  chatId?: string
  onDelta?: (delta: string) => void
}

const agent = new Agent({ keepAlive: true, timeout: 4000 })

/** Asks as `useChat` would. Rejects unless the answer's text is complete. */
export function ask(port: number, plan: Plan, route: Route = {}): Promise<Timing> {
  const { path = '/api/chat', workflow, chatId, onDelta } = route
  const parts = [{ type: 'text', text: JSON.stringify(plan) }]
  const message = { id: randomUUID(), role: 'user', parts }
  const chat = chatId ? { id: chatId, message } : { id: randomUUID(), messages: [message] }
  const body = { workflow, ...chat }
  const options = { host: '127.0.0.1', port, path, method: 'POST', agent }
  const started = now()
  let firstDeltaMs = 0
  let text = ''
  let finished = false

  function read(line: string): void {
    if (!line.startsWith('data: {')) return
    const frame = JSON.parse(line.slice('data: '.length))
    finished ||= frame.type === 'finish'
    if (frame.type !== 'text-delta') return
    firstDeltaMs ||= now() - started
    text += frame.delta
    onDelta?.(frame.delta)
  }

  return new Promise((resolve, reject) => {
    request(options, (response) => {
      let rest = ''
      response.setEncoding('utf8').on('error', reject)
      response.on('data', (chunk: string) => {
        const lines = (rest + chunk).split('\n')
        rest = lines.pop() ?? ''
        lines.forEach(read)
      })
      response.on('end', () => {
        const totalMs = now() - started
        if (finished && isComplete(text, plan)) resolve({ firstDeltaMs, totalMs })
        else reject(new Error(`An answer was incomplete, with status ${response.statusCode}.`))
      })
    })
      .on('error', reject)
      .setHeader('Content-Type', 'application/json')
      .end(JSON.stringify(body))
  })
}

function isComplete(text: string, { deltas, pace }: Plan): boolean {
  if (typeof pace !== 'number') return text === word.repeat(deltas)
  const times = text.trimEnd().split(' ').map(Number)
  const isOnBeat = (time: number, index: number): boolean =>
    Math.abs(time - (times[0] ?? 0) - index * pace) <= 1
  return times.length === deltas && times.every(isOnBeat)
}

export async function askMany(
  port: number,
  plan: Plan,
  count: number,
  atOnce = 1,
  route?: Route,
): Promise<Timing[]> {
  const timings: Timing[] = []
  let left = count
  const client = async (): Promise<void> => {
    while (left-- > 0) timings.push(await ask(port, plan, route))
  }
  await Promise.all(Array.from({ length: atOnce }, client))
  return timings
}
