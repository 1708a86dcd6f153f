import { embedWords } from '../scripted-reply.ts'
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

interface Part {
  text?: string
  thoughtSignature?: string
  functionCall?: { name: string }
  functionResponse?: { name?: string; response: { content?: string } }
}

interface Content {
  role: string
  parts: Part[]
}

interface Body {
  contents: Content[]
  tools?: { functionDeclarations: { name: string; parameters?: object }[] }[]
  generationConfig?: { thinkingConfig?: { includeThoughts?: boolean; thinkingLevel?: string } }
  content?: Content
  requests?: { content: Content }[]
}

const models = [
  'gemini-2.5-flash',
  'gemini-3.8-flash-tts',
  'gemini-3.8-flash',
  'gemini-embedding-001',
]
const statuses: Record<number, string> = {
  400: 'INVALID_ARGUMENT',
  404: 'NOT_FOUND',
  429: 'RESOURCE_EXHAUSTED',
}

function check({ contents, tools = [] }: Body, turn: Content[], model: string): void {
  const schemas = JSON.stringify(
    tools.flatMap((tool) => tool.functionDeclarations.map(({ parameters }) => parameters)),
  )
  const unknown = /"(additionalProperties|\$schema|\$ref|const)":/.exec(schemas)?.[1]
  if (unknown)
    throw new Refusal(`Invalid JSON payload received. Unknown name "${unknown}" at 'tools[0]'`)
  for (const [index, { parts }] of contents.entries()) {
    if (parts.length === 0) throw new Refusal('contents.parts must not be empty.')
    const calls = parts.filter(({ functionCall }) => functionCall)
    const results =
      contents[index + 1]?.parts.filter(({ functionResponse }) => functionResponse?.name) ?? []
    if (calls.length !== results.length) {
      throw new Refusal(
        'Please ensure that the number of function response parts is equal to the number of function call parts of the function call turn.',
      )
    }
  }
  // Only the first call of each step is signed, and only the current turn is checked.
  for (const { parts } of turn) {
    const { functionCall, thoughtSignature } = parts.find((part) => part.functionCall) ?? {}
    if (!functionCall || thoughtSignature === 'skip_thought_signature_validator') continue
    if (!thoughtSignature)
      throw new Refusal('Function call is missing a thought_signature in functionCall parts.')
    if (thoughtSignature !== signatureOf(model, functionCall.name))
      throw new Refusal('Corrupted thought signature.')
  }
}

function respond(body: Body, model: string, stream: boolean, answer: Answer): Sent {
  const { text, reasoning, toolCalls = [], isCut } = answer
  const thoughts = body.generationConfig?.thinkingConfig?.includeThoughts ? reasoning : ''
  const parts = [
    ...wordsOf(thoughts).map((word) => ({ text: word, thought: true })),
    ...wordsOf(text).map((word) => ({ text: word })),
    ...toolCalls.map(({ name, args = {} }, index) => ({
      functionCall: { name, args },
      thoughtSignature: index === 0 ? signatureOf(model, name) : undefined,
    })),
  ]
  const usageMetadata = {
    promptTokenCount: 10,
    candidatesTokenCount: 3,
    thoughtsTokenCount: 2,
    totalTokenCount: 15,
  }
  const chunk = (parts: object[], finishReason?: string) => ({
    candidates: [{ content: { role: 'model', parts }, finishReason, index: 0 }],
    usageMetadata,
    modelVersion: model,
  })
  if (!stream) return { json: chunk(parts, 'STOP') }
  return { events: [...parts.map((part) => chunk([part])), chunk([{ text: '' }], 'STOP')], isCut }
}

const textOf = ({ parts }: Content): string => parts.map(({ text }) => text).join('')

/** The Gemini API, whose models sign their tool calls. */
export const gemini: Protocol = {
  environment: (origin) => ({ GEMINI_API_KEY: apiKey, GOOGLE_GEMINI_BASE_URL: origin }),

  handle({ path, headers, body }: Received<Body>, answer) {
    if (headers['x-goog-api-key'] !== apiKey)
      throw new Refusal('API key not valid. Please pass a valid API key.')
    if (/^\/v1beta\/models(\?|$)/.test(path)) {
      return {
        json: {
          models: models.map((id) => ({ name: `models/${id}`, inputTokenLimit: 1_048_576 })),
        },
      }
    }
    const [, model = '', method] = /^\/v1beta\/models\/(.+):(\w+)/.exec(path) ?? []
    if (!models.includes(model))
      throw new Refusal(`models/${model} is not found for API version v1beta.`, 404)
    const embed = (content: Content) => ({ values: embedWords(textOf(content)) })
    if (body.content) return { json: { embedding: embed(body.content) } }
    if (body.requests)
      return { json: { embeddings: body.requests.map(({ content }) => embed(content)) } }

    const { contents, tools = [] } = body
    const turn = contents.slice(
      contents.findLastIndex((each) => each.role === 'user' && textOf(each)),
    )
    check(body, turn, model)
    if (model.includes('2.5') && body.generationConfig?.thinkingConfig?.thinkingLevel) {
      throw new Refusal('Thinking level is not supported for this model.')
    }
    const asked = {
      question: textOf(turn[0]!),
      tools: tools.flatMap((tool) => tool.functionDeclarations.map(({ name }) => name)),
      results: turn.flatMap(({ parts }) =>
        parts.flatMap((part) => part.functionResponse?.response.content ?? []),
      ),
    }
    return respond(body, model, method === 'streamGenerateContent', answer(asked))
  },

  errorBody: ({ status: code, message }) => ({
    error: { code, message, status: statuses[code] ?? 'UNAVAILABLE' },
  }),
}
