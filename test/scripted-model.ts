import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { embedWords, type ScriptedReply, sendJson, sendReply } from './scripted-reply.ts'

export type { ScriptedReply }

export interface ScriptedMessage {
  role: string
  content: string | { type: string; text?: string; image_url?: { url: string } }[] | null
  tool_call_id?: string
  tool_calls?: { id: string; function: { name: string; arguments: string } }[]
}

/** The JSON body of a request, and what became of it. */
export interface ScriptedRequest extends Record<string, unknown> {
  model: string
  messages: ScriptedMessage[]
  tools?: { function: { name: string; description: string; parameters: unknown } }[]
  stream?: boolean
  headers: IncomingHttpHeaders
  /** Becomes true when the connection closes before the reply is complete. */
  aborted: boolean
}

export interface EmbeddingRequest extends Record<string, unknown> {
  model: string
  input: string[]
}

/** A list gives one reply to each chat request, and status 400 once it runs out. */
export type Script =
  | readonly ScriptedReply[]
  | ((request: ScriptedRequest, index: number) => ScriptedReply | Promise<ScriptedReply>)

export interface ScriptedModelOptions {
  /** Vectors for the texts, or a reply such as `{ status: 500 }`. Default: hashed words. */
  embed?: (texts: string[], index: number) => unknown[] | ScriptedReply
  /** What `/models` lists. Default: `scripted`. */
  models?: string[]
}

export interface ScriptedModel {
  /** The base URL, ending in `/v1`. */
  url: string
  /** The chat requests so far. */
  requests: ScriptedRequest[]
  embeddingRequests: EmbeddingRequest[]
  close(): Promise<void>
}

/** An OpenAI-compatible server on a free port that says what it is told to. */
export async function startScriptedModel(
  script: Script = [],
  { embed = (texts) => texts.map(embedWords), models = ['scripted'] }: ScriptedModelOptions = {},
): Promise<ScriptedModel> {
  const requests: ScriptedRequest[] = []
  const embeddingRequests: EmbeddingRequest[] = []

  async function chat(request: ScriptedRequest, response: ServerResponse): Promise<void> {
    const index = requests.push(request) - 1
    response.on('close', () => (request.aborted = !response.writableEnded))
    const reply = typeof script === 'function' ? await script(request, index) : script[index]
    const exhausted = { status: 400, error: `The script has no reply ${index + 1}.` }
    await sendReply(response, reply ?? exhausted, request)
  }

  async function embeddings(request: EmbeddingRequest, response: ServerResponse): Promise<void> {
    const reply = embed(request.input, embeddingRequests.push(request) - 1)
    if (!Array.isArray(reply)) return sendReply(response, reply, request)
    const data = reply.map((embedding, index) => ({ object: 'embedding', index, embedding }))
    sendJson(response, 200, { data, usage: { prompt_tokens: request.input.length } })
  }

  const server = createServer(async (request, response) => {
    try {
      if (request.url === '/v1/models') {
        sendJson(response, 200, { data: models.map((id) => ({ id, object: 'model' })) })
      } else if (request.url === '/v1/embeddings') {
        await embeddings((await json(request)) as EmbeddingRequest, response)
      } else if (request.url === '/v1/chat/completions') {
        const body = (await json(request)) as ScriptedRequest
        await chat({ ...body, headers: request.headers, aborted: false }, response)
      } else sendJson(response, 404, { error: { message: 'No such route' } })
    } catch (error) {
      if (response.headersSent) response.destroy()
      else sendJson(response, 400, { error: { message: `The script threw ${String(error)}` } })
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    embeddingRequests,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve))
      server.closeAllConnections()
      await closed
    },
  }
}
