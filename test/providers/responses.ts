import { askedIn, type ChatBody, checkImage, completion } from './chat-completions.ts'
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

interface Item {
  type?: string
  id?: string
  role?: string
  content?: string | { type: string; text?: string; image_url?: string }[]
  call_id?: string
  output?: string
  encrypted_content?: string
}

interface Body {
  model: string
  input: Item[]
  tools?: { name?: string }[]
  include?: string[]
  reasoning?: { effort?: string; summary?: string }
  text?: { format?: { type: string; name?: string } }
  store?: boolean
  stream?: boolean
}

const models = ['whisper-1', 'gpt-4.1-mini', 'gpt-6.2-astra', 'gpt-5.6-luna', 'gpt-6-luna']
const fields =
  'model input instructions tools tool_choice parallel_tool_calls include reasoning text store stream max_output_tokens temperature top_p metadata truncation'.split(
    ' ',
  )

function refuse(message: string, param: string, code = 'unsupported_parameter'): never {
  throw new Refusal(message, 400, { param, code })
}

function checkParameters(body: Body): void {
  const unknown = Object.keys(body).find((name) => !fields.includes(name))
  if (unknown) refuse(`Unknown parameter: '${unknown}'.`, unknown, 'unknown_parameter')
  const reasons = !body.model.startsWith('gpt-4')
  const refused = reasons
    ? ['temperature', 'top_p'].find((name) => name in body)
    : body.reasoning?.effort && 'reasoning.effort'
  if (refused)
    refuse(`Unsupported parameter: '${refused}' is not supported with this model.`, refused)
  if (!reasons && body.include)
    refuse('Encrypted content is not supported with this model.', 'include')
  if (body.model.endsWith('astra') && body.reasoning?.effort === 'none') {
    refuse(
      `Unsupported value: 'none' is not supported with the '${body.model}' model.`,
      'reasoning.effort',
      'unsupported_value',
    )
  }
  const { format } = body.text ?? {}
  const missing = body.tools?.some(({ name }) => !name)
    ? 'tools[0].name'
    : format?.type === 'json_schema' && !format.name && 'text.format.name'
  if (missing)
    refuse(`Missing required parameter: '${missing}'.`, missing, 'missing_required_parameter')
}

function checkInput({ input, model }: Body): void {
  for (const [index, { type, id, content, call_id, encrypted_content }] of input.entries()) {
    for (const part of Array.isArray(content) ? content : []) {
      if (!/^(in|out)put_/.test(part.type))
        refuse(`Invalid value: '${part.type}'.`, 'input', 'invalid_value')
      if (part.image_url) checkImage(part.image_url)
    }
    if (type === 'reasoning') {
      if (!encrypted_content) {
        throw new Refusal(
          `Item with id '${id}' not found. Items are not persisted when \`store\` is set to false.`,
          404,
        )
      }
      if (encrypted_content !== signatureOf(model, id!)) {
        refuse(
          `The encrypted content for item ${id} could not be verified.`,
          'input',
          'invalid_encrypted_content',
        )
      }
      const next = input[index + 1]
      if (next?.type !== 'function_call' && next?.role !== 'assistant') {
        throw new Refusal(
          `Item '${id}' of type 'reasoning' was provided without its required following item.`,
        )
      }
    }
    if (call_id && input.filter((item) => item.call_id === call_id).length !== 2) {
      throw new Refusal(`No tool output found for function call ${call_id}.`)
    }
  }
}

let itemCount = 0

function respond(body: Body, { text, reasoning, toolCalls = [], isCut }: Answer): Sent {
  const events: object[] = []
  const output: object[] = []
  const add = (
    item: { id: string; type: string } & Record<string, unknown>,
    kind: string,
    whole = '',
  ): void => {
    const at = { output_index: output.push(item) - 1, item_id: item.id }
    const { encrypted_content, ...opening } = item
    events.push(
      {
        type: 'response.output_item.added',
        ...at,
        item: { ...opening, content: [], summary: [], arguments: '' },
      },
      ...wordsOf(whole).map((delta) => ({
        type: `response.${kind}.delta`,
        ...at,
        summary_index: 0,
        delta,
      })),
      { type: 'response.output_item.done', ...at, item },
    )
  }
  if (reasoning) {
    const id = `rs_${++itemCount}`
    const shown = body.reasoning?.summary && reasoning
    const summary = shown ? [{ type: 'summary_text', text: shown }] : []
    const encrypted_content = body.include?.includes('reasoning.encrypted_content')
      ? signatureOf(body.model, id)
      : null
    add({ type: 'reasoning', id, summary, encrypted_content }, 'reasoning_summary_text', shown)
  }
  if (text) {
    const content = [{ type: 'output_text', text, annotations: [] }]
    const phase = toolCalls.length > 0 ? 'commentary' : 'final_answer'
    add(
      { type: 'message', id: `msg_${++itemCount}`, role: 'assistant', phase, content },
      'output_text',
      text,
    )
  }
  for (const { name, args = {} } of toolCalls) {
    const call = {
      call_id: `call_${++itemCount}`,
      name,
      arguments: JSON.stringify(args),
      status: 'completed',
    }
    add(
      { type: 'function_call', id: `fc_${itemCount}`, ...call },
      'function_call_arguments',
      call.arguments,
    )
  }
  const about = { id: 'resp_1', object: 'response', created_at: 1, model: body.model }
  const response = {
    ...about,
    status: 'completed',
    error: null,
    output,
    usage: { input_tokens: 10, output_tokens: 5 },
  }
  if (!body.stream) return { json: response }
  const created = {
    type: 'response.created',
    response: { ...about, status: 'in_progress', error: null },
  }
  return { events: [created, ...events, { type: 'response.completed', response }], isCut }
}

function checkChat(body: ChatBody): void {
  if (body.model.startsWith('gpt-4')) return
  if ('max_tokens' in body) {
    refuse(
      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
      'max_tokens',
    )
  }
  if (body.tools) {
    refuse(
      `Function tools with reasoning_effort are not supported for ${body.model} in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.`,
      'reasoning_effort',
    )
  }
}

/** OpenAI. Its current models take tools only through the Responses API. */
export const responses: Protocol = {
  environment: (origin) => ({ OPENAI_API_KEY: apiKey, OPENAI_BASE_URL: `${origin}/v1` }),

  handle({ path, headers, body }: Received<Body & ChatBody>, answer) {
    if (headers.authorization !== `Bearer ${apiKey}`)
      throw new Refusal('Incorrect API key provided.', 401)
    if (path === '/v1/models') return { json: { data: models.map((id) => ({ id })) } }
    if (!['/v1/responses', '/v1/chat/completions'].includes(path))
      throw new Refusal(`Invalid URL (${path})`, 404)
    if (!models.includes(body.model)) {
      throw new Refusal(`The model \`${body.model}\` does not exist.`, 404, {
        code: 'model_not_found',
      })
    }
    if (path === '/v1/chat/completions') {
      checkChat(body)
      return completion(body, { ...answer(askedIn(body)), reasoning: undefined })
    }
    checkParameters(body)
    checkInput(body)
    const [last, ...since] = body.input.slice(
      body.input.findLastIndex(({ role }) => role === 'user'),
    )
    const { content = '' } = last!
    const question = Array.isArray(content) ? content.map(({ text }) => text).join('') : content
    const tools = (body as Body).tools?.map(({ name }) => name!) ?? []
    return respond(
      body,
      answer({ question, tools, results: since.flatMap(({ output }) => output ?? []) }),
    )
  },

  errorBody: ({ message, fields }) => ({
    error: { message, type: 'invalid_request_error', param: null, code: null, ...fields },
  }),
}
