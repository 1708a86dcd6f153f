import {
  type Answer,
  apiKey,
  type Protocol,
  type Received,
  Refusal,
  type Sent,
  signatureOf,
  wordsOf,
} from './stand-in.ts'

interface Block {
  type: string
  id?: string
  text?: string
  thinking?: string
  signature?: string
  tool_use_id?: string
  content?: string
  source?: { media_type?: string; data?: string }
}

interface Body {
  model: string
  max_tokens?: number
  messages: { role: string; content: Block[] }[]
  tools?: { name: string }[]
  thinking?: { type: string; display?: string }
  stream?: boolean
}

const models = [
  'claude-opus-5-5',
  'claude-sonnet-4-20250514',
  'claude-sonnet-5-5',
  'claude-sonnet-5',
]
const errorTypes: Record<number, string> = {
  401: 'authentication_error',
  404: 'not_found_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
  529: 'overloaded_error',
}
const magic: Record<string, string> = {
  'image/png': 'iVBOR',
  'image/jpeg': '/9j/',
  'image/gif': 'R0lG',
  'image/webp': 'UklG',
}

function checkBlock({ type, id, text, thinking, signature, source }: Block, model: string): void {
  if (type === 'text' && !text?.trim())
    throw new Refusal('messages: text content blocks must contain non-whitespace text')
  if (type === 'thinking' && signature !== signatureOf(model, thinking ?? '')) {
    throw new Refusal('Invalid `signature` in `thinking` block')
  }
  if (type === 'tool_use' && !/^[\w-]+$/.test(id!)) {
    throw new Refusal("tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'")
  }
  if (!source?.data) return
  const start = magic[source.media_type!]
  if (!start || !source.data.startsWith(start))
    throw new Refusal('Image does not match the provided media type')
  if (source.data.length > 5 * 2 ** 20) throw new Refusal('image exceeds 5 MB maximum')
}

function check({ model, messages, max_tokens }: Body, turn: Body['messages']): void {
  if (!models.includes(model)) throw new Refusal(`model: ${model}`, 404)
  if (!max_tokens) throw new Refusal('max_tokens: Field required')
  for (const [index, { content }] of messages.entries()) {
    if (content.length === 0) throw new Refusal('all messages must have non-empty content')
    content.forEach((block) => checkBlock(block, model))
    const answered = messages[index + 1]?.content.map(({ tool_use_id }) => tool_use_id) ?? []
    if (content.some(({ type, id }) => type === 'tool_use' && !answered.includes(id))) {
      throw new Refusal('`tool_use` ids were found without `tool_result` blocks immediately after')
    }
  }
  const first = turn.find(({ role }) => role === 'assistant')?.content[0]?.type
  if (first && first !== 'thinking') {
    throw new Refusal(`Expected \`thinking\` or \`redacted_thinking\`, but found \`${first}\`.`)
  }
}

let callCount = 0

function respond({ model, stream, thinking: wish }: Body, answer: Answer): Sent {
  const { text, reasoning = '', toolCalls = [], isCut } = answer
  // The signature comes either way, but the words only to those who ask for them.
  const thinking = wish?.display === 'summarized' ? reasoning : ''
  const signature = signatureOf(model, thinking)
  const blocks = [
    {
      whole: { type: 'thinking', thinking, signature },
      start: { type: 'thinking', thinking: '' },
      deltas: [
        ...wordsOf(thinking).map((word) => ({ type: 'thinking_delta', thinking: word })),
        { type: 'signature_delta', signature },
      ],
    },
    ...(text ? [text] : []).map((text) => ({
      whole: { type: 'text', text },
      start: { type: 'text', text: '' },
      deltas: wordsOf(text).map((word) => ({ type: 'text_delta', text: word })),
    })),
    ...toolCalls.map(({ name, args = {} }) => {
      const start = { type: 'tool_use', id: `toolu_${++callCount}`, name, input: {} }
      const deltas = wordsOf(JSON.stringify(args)).map((partial_json) => ({
        type: 'input_json_delta',
        partial_json,
      }))
      return { whole: { ...start, input: args }, start, deltas }
    }),
  ]
  const message = {
    id: 'msg_1',
    type: 'message',
    role: 'assistant',
    model,
    usage: { input_tokens: 10, output_tokens: 5 },
  }
  const stop = { stop_reason: toolCalls.length > 0 ? 'tool_use' : 'end_turn', stop_sequence: null }
  if (!stream) return { json: { ...message, ...stop, content: blocks.map(({ whole }) => whole) } }
  const events = [
    { type: 'message_start', message: { ...message, content: [] } },
    { type: 'ping' },
    ...blocks.flatMap(({ start, deltas }, index) => [
      { type: 'content_block_start', index, content_block: start },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: stop, usage: { output_tokens: 5 } },
    { type: 'message_stop' },
  ]
  return { events, isCut }
}

/** Anthropic's Messages API, with models that always think and want that thinking back. */
export const anthropic: Protocol = {
  environment: (origin) => ({ ANTHROPIC_API_KEY: apiKey, ANTHROPIC_BASE_URL: origin }),

  handle({ path, headers, body }: Received<Body>, answer) {
    if (headers['x-api-key'] !== apiKey) throw new Refusal('invalid x-api-key', 401)
    if (!headers['anthropic-version']) throw new Refusal('anthropic-version: header is required')
    if (path.startsWith('/v1/models')) {
      return {
        json: { data: models.map((id) => ({ id, type: 'model', max_input_tokens: 1_000_000 })) },
      }
    }
    if (path !== '/v1/messages') throw new Refusal('Not Found', 404)
    const { messages, tools = [] } = body
    const isQuestion = ({ role, content }: Body['messages'][number]) =>
      role === 'user' && content.at(-1)?.type !== 'tool_result'
    const turn = messages.slice(messages.findLastIndex(isQuestion))
    check(body, turn)
    const asked = {
      question: turn[0]!.content.map(({ text }) => text).join(''),
      tools: tools.map(({ name }) => name),
      results: turn
        .slice(1)
        .flatMap(({ content }) => content.flatMap((block) => block.content ?? [])),
    }
    return respond(body, answer(asked))
  },

  errorBody: ({ status, message }) => ({
    type: 'error',
    error: {
      type: errorTypes[status] ?? (status < 500 ? 'invalid_request_error' : 'api_error'),
      message,
    },
  }),
}
