import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text as readText } from 'node:stream/consumers'
import { sendJson } from '../scripted-reply.ts'

/** What a request asks of the model, in no provider's words. */
export interface Asked {
  /** The user's latest words. */
  question: string
  /** The names of the tools on offer. */
  tools: string[]
  /** What tools have returned since the question. */
  results: string[]
}

export interface Answer {
  text?: string
  reasoning?: string
  toolCalls?: { name: string; args?: object }[]
  /** Ends the body before the provider's last event. */
  isCut?: boolean
  /** Refuses the request instead, in the provider's shape. */
  error?: { status: number; message: string }
}

export type Script = (asked: Asked) => string | Answer

export interface Received<Body = Record<string, unknown>> {
  path: string
  headers: IncomingHttpHeaders
  body: Body
}

/** JSON, or server-sent events. A stream that is cut lacks the last two. */
export type Sent = { json: unknown } | { events: (object | string)[]; isCut?: boolean }

export class Refusal extends Error {
  constructor(
    message: string,
    readonly status = 400,
    readonly fields: object = {},
  ) {
    super(message)
  }
}

/** One provider's API. `handle` throws a `Refusal` for what the real one refuses. */
export interface Protocol {
  environment(origin: string): Record<string, string>
  handle(request: Received<never>, answer: (asked: Asked) => Answer): Sent
  errorBody(refusal: Refusal): unknown
}

export interface StandIn {
  origin: string
  /** The variables that make this the server's model. */
  environment: Record<string, string>
  /** The requests that had a body. */
  requests: Received[]
  /** The message of each refusal of one of those. */
  refusals: string[]
  close(): Promise<void>
}

export const apiKey = 'stand-in-key'

/** Searches if it can, and then quotes and cites the first passage. */
export const librarian: Script = ({ question, tools, results }) => {
  if (tools.includes('search_documents') && results.length === 0) {
    const toolCalls = [{ name: 'search_documents', args: { query: question } }]
    return { reasoning: 'The documents should say. I will search them.', toolCalls }
  }
  const passage = /cite="(.+?)">\n([^]*?)\n<\/passage>/.exec([...results, question].join('\n'))
  if (!passage) return 'I have no passage about that.'
  const quoted = passage[2]!.replace(/[#*\s]+/g, ' ').trim()
  return { reasoning: 'The first passage answers it.', text: `${quoted} ${passage[1]}` }
}

export function wordsOf(text = ''): string[] {
  return text ? text.split(/(?<=\s)(?=\S)/) : []
}

/** Stands for a signature: only who knows the text can check it, and it changes with the text. */
export function signatureOf(signer: string, text: string): string {
  return Buffer.from(`${signer}:${text}`).toString('base64')
}

export async function startStandIn(protocol: Protocol, script = librarian): Promise<StandIn> {
  const requests: Received[] = []
  const refusals: string[] = []
  const answer = (asked: Asked): Answer => {
    const reply = script(asked)
    if (typeof reply === 'string') return { text: reply }
    if (reply.error) throw new Refusal(reply.error.message, reply.error.status)
    return reply
  }

  const server = createServer(async (incoming, response) => {
    const text = await readText(incoming)
    const request = {
      path: incoming.url!,
      headers: incoming.headers,
      body: text && JSON.parse(text),
    }
    if (text) requests.push(request)
    try {
      send(response, protocol.handle(request as Received<never>, answer))
    } catch (error) {
      const refusal = error instanceof Refusal ? error : new Refusal(String(error))
      if (text) refusals.push(refusal.message)
      sendJson(response, refusal.status, protocol.errorBody(refusal), { 'retry-after-ms': '1' })
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`

  return {
    origin,
    environment: protocol.environment(origin),
    requests,
    refusals,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve))
      server.closeAllConnections()
      await closed
    },
  }
}

function send(response: ServerResponse, sent: Sent): void {
  if ('json' in sent) return sendJson(response, 200, sent.json)
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  for (const event of sent.isCut ? sent.events.slice(0, -2) : sent.events) {
    const name = typeof event === 'object' && 'type' in event ? `event: ${event.type}\n` : ''
    response.write(`${name}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`)
  }
  response.end()
}
