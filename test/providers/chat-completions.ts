import {
  type Answer,
  type Asked,
  type Protocol,
  type Received,
  Refusal,
  type Sent,
  signatureOf,
  wordsOf,
} from './stand-in.ts'

export interface ChatMessage {
  role: string
  content: string | { type: string; text?: string; image_url?: { url: string } }[] | null
  tool_call_id?: string
  tool_calls?: { id: string }[]
  reasoning_details?: { type: string; text?: string; signature?: string }[]
}

export interface ChatBody {
  model: string
  messages: ChatMessage[]
  tools?: { function: { name: string } }[]
  stream?: boolean
  stream_options?: { include_usage?: boolean }
}

export function textOf({ content }: ChatMessage): string {
  return Array.isArray(content) ? content.map(({ text }) => text).join('') : (content ?? '')
}

export function askedIn({ messages, tools = [] }: ChatBody): Asked {
  const turn = messages.slice(messages.findLastIndex(({ role }) => role === 'user'))
  // A model without tools gets its passages in a turn of their own, before the question.
  const given = messages
    .slice(-3, -2)
    .filter(({ role }) => role === 'user')
    .map(textOf)
    .filter((text) => text.startsWith('<passage'))
  return {
    question: textOf(turn[0]!),
    tools: tools.map((tool) => tool.function.name),
    results: [...turn.filter(({ role }) => role === 'tool').map(textOf), ...given],
  }
}

export function checkImage(url: string): void {
  if (url.startsWith('data:') && !/^data:image\/(png|jpeg|gif|webp);base64,/.test(url)) {
    throw new Refusal(
      "You uploaded an unsupported image. Please make sure your image has of one the following formats: ['png', 'jpeg', 'gif', 'webp'].",
    )
  }
}

/** The order that Mistral's and Gemma's chat templates insist on. */
function checkOrder(messages: ChatMessage[]): void {
  const shape = messages
    .map(({ role, tool_calls: calls }) => (calls ? `c${calls.length}` : role[0]))
    .join('')
    .replace(/c(\d+)(t*)/g, (all, count, results) => (results.length === +count ? 'r' : all))
  if (/[ct]/.test(shape)) throw new Refusal('Not the same number of function calls and responses')
  if (shape.includes('ru')) throw new Refusal("Unexpected role 'user' after role 'tool'")
  if (!/^s?(ur*a)*ur*$/.test(shape)) {
    throw new Refusal('Conversation roles must alternate user/assistant/user/assistant/...')
  }
}

let callCount = 0

export function completion(body: ChatBody, answer: Answer, promptTokens = 10): Sent {
  const { text, reasoning = '', toolCalls = [], isCut } = answer
  const calls = toolCalls.map(({ name, args = {} }, index) => ({
    index,
    id: `call_${++callCount}`,
    type: 'function',
    function: { name, arguments: JSON.stringify(args) },
  }))
  const detail = (fields: object) => [{ type: 'reasoning.text', index: 0, ...fields }]
  const signature = signatureOf(body.model, reasoning)
  const about = { id: 'gen-1', model: body.model }
  const finish_reason = calls.length > 0 ? 'tool_calls' : 'stop'
  const usage = { prompt_tokens: promptTokens, completion_tokens: 5 }
  if (!body.stream) {
    const reasoning_details = detail({ text: reasoning, signature })
    const message = { content: text, reasoning, reasoning_details, tool_calls: calls }
    return { json: { ...about, choices: [{ index: 0, message, finish_reason }], usage } }
  }
  const deltas = [
    ...wordsOf(reasoning).map((word) => ({
      reasoning: word,
      reasoning_details: detail({ text: word }),
    })),
    ...(reasoning || calls.length > 0 ? [{ reasoning_details: detail({ signature }) }] : []),
    ...wordsOf(text).map((content) => ({ content })),
    ...calls.map((call) => ({ tool_calls: [call] })),
  ]
  const last = { choices: [{ delta: {}, finish_reason }], usage: body.stream_options && usage }
  const chunks = [...deltas.map((delta) => ({ choices: [{ index: 0, delta }] })), last]
  return { events: [...chunks.map((chunk) => ({ ...about, ...chunk })), '[DONE]'], isCut }
}

/**
 * A gateway like OpenRouter, in front of a model with the strictest habits of each kind: roles
 * must alternate, and the reasoning behind a tool call must come back with its signature.
 */
export const chatCompletions: Protocol = {
  environment: (origin) => ({ OPENAI_BASE_URL: `${origin}/v1` }),

  handle({ path, body }: Received<ChatBody>, answer) {
    if (path === '/v1/models')
      return { json: { data: [{ id: 'vendor/strict', context_length: 32_768 }] } }
    if (path !== '/v1/chat/completions') throw new Refusal('Not Found', 404)
    const { messages, model } = body
    checkOrder(messages)
    for (const { content } of messages) {
      if (Array.isArray(content))
        content.forEach(({ image_url: image }) => image && checkImage(image.url))
    }
    const turn = messages.slice(messages.findLastIndex(({ role }) => role === 'user'))
    for (const { reasoning_details: details = [] } of turn.filter(({ tool_calls }) => tool_calls)) {
      if (
        details.length !== 1 ||
        details[0]!.signature !== signatureOf(model, details[0]!.text ?? '')
      ) {
        throw new Refusal('Function call is missing a thought_signature in functionCall parts.')
      }
    }
    return completion(body, answer(askedIn(body)))
  },

  errorBody({ status: code, message }) {
    if (code === 404) return { error: { code, message } }
    const metadata = { raw: JSON.stringify({ error: { code, message } }), provider_name: 'Vendor' }
    return { error: { code, message: 'Provider returned error', metadata } }
  },
}
