import type { ServerResponse } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'

export interface ScriptedCall {
  name: string
  /** An object, or the exact text to send. */
  args?: unknown
  id?: string
}

export interface ScriptedAnswer {
  /** A string streams word by word. An async iterable lets a test release each delta itself. */
  text?: string | Iterable<string> | AsyncIterable<string>
  toolCalls?: ScriptedCall[]
  /** A pause before each chunk. */
  delayMs?: number
  finishReason?: string
  /** Exact chunks to stream instead of `text` and `toolCalls`. */
  chunks?: object[]
  /** Instead of finishing: destroy the socket, end the body early, or go silent. */
  end?: 'destroy' | 'unfinished' | 'hang'
  /** Refuses the request with this status, and `error` as its message or error object. */
  status?: number
  error?: string | object
  headers?: Record<string, string>
  /** The exact JSON body to send. */
  body?: unknown
}

/** A plain string is an answer with that text. Every answer reports 10 tokens in and 5 out. */
export type ScriptedReply = string | ScriptedAnswer

const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 }
let callCount = 0

export function sendJson(
  response: ServerResponse,
  status: number,
  body: unknown,
  headers: Record<string, string> = {},
): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers })
  response.end(JSON.stringify(body))
}

export async function sendReply(
  response: ServerResponse,
  reply: ScriptedReply,
  { model, stream }: { model: string; stream?: boolean },
): Promise<void> {
  const answer = typeof reply === 'string' ? { text: reply } : reply
  const { status, error = 'Scripted failure', body, headers } = answer
  if (status || body !== undefined) {
    const refusal = { error: typeof error === 'string' ? { message: error } : error }
    return sendJson(response, status ?? 200, body ?? refusal, headers)
  }
  return stream ? sendStream(response, answer, model) : sendWhole(response, answer, model)
}

async function sendWhole(response: ServerResponse, answer: ScriptedAnswer, model: string) {
  let content = ''
  for await (const delta of deltasOf(answer)) content += delta
  if (answer.delayMs) await sleep(answer.delayMs)
  if (answer.end === 'hang') return
  if (answer.end) return void response.destroy()
  const message = { role: 'assistant', content, tool_calls: answer.toolCalls?.map(toWireCall) }
  const choices = [{ index: 0, message, finish_reason: finishReasonOf(answer) }]
  sendJson(response, 200, { id: 'scripted-1', object: 'chat.completion', model, choices, usage })
}

async function sendStream(response: ServerResponse, answer: ScriptedAnswer, model: string) {
  response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders()
  const send = (chunk: object): Promise<unknown> => {
    const frame = JSON.stringify({ id: 'scripted-1', model, ...chunk })
    return new Promise((resolve) => response.write(`data: ${frame}\n\n`, resolve))
  }
  for await (const chunk of answer.chunks ?? chunksOf(answer)) {
    if (answer.delayMs) await sleep(answer.delayMs)
    if (response.destroyed) return
    await send(chunk)
  }
  if (answer.end === 'hang') return
  if (answer.end === 'destroy') return void response.socket?.end()
  if (answer.end === 'unfinished') return void response.end()
  if (!answer.chunks) {
    await send({ choices: [{ index: 0, delta: {}, finish_reason: finishReasonOf(answer) }] })
    await send({ choices: [], usage })
  }
  response.end('data: [DONE]\n\n')
}

/** A chunk that holds one delta, for `chunks`. */
export function deltaChunk(delta: object): object {
  return { choices: [{ index: 0, delta }] }
}

async function* chunksOf(answer: ScriptedAnswer): AsyncGenerator<object> {
  for await (const content of deltasOf(answer)) yield deltaChunk({ content })
  for (const [index, call] of (answer.toolCalls ?? []).map(toWireCall).entries()) {
    const { name, arguments: text } = call.function
    const half = text.length >> 1
    const first = { ...call, index, function: { name, arguments: text.slice(0, half) } }
    yield deltaChunk({ tool_calls: [first] })
    yield deltaChunk({ tool_calls: [{ index, function: { arguments: text.slice(half) } }] })
  }
}

function deltasOf({ text = [] }: ScriptedAnswer): Iterable<string> | AsyncIterable<string> {
  return typeof text === 'string' ? text.split(/(?<=\s)(?=\S)/) : text
}

function finishReasonOf({ finishReason, toolCalls }: ScriptedAnswer): string {
  return finishReason ?? (toolCalls?.length ? 'tool_calls' : 'stop')
}

function toWireCall({ name, args = {}, id = `call_${++callCount}` }: ScriptedCall) {
  const text = typeof args === 'string' ? args : JSON.stringify(args)
  return { id, type: 'function', function: { name, arguments: text } }
}

/** A unit vector of hashed words, so that texts which share words are near each other. */
export function embedWords(text: string): number[] {
  const vector = new Array<number>(64).fill(0.001)
  for (const word of text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []) {
    let hash = 0
    for (const letter of word) hash = (hash * 31 + letter.codePointAt(0)!) % 65_521
    vector[hash % vector.length]! += 1
  }
  const length = Math.hypot(...vector)
  return vector.map((value) => value / length)
}
