import { FlowhostError } from '../core/error.ts'
import type { JsonObject } from '../core/json.ts'
import type { TokenUsage } from '../core/span.ts'
import type { ModelRequest, Provider, ReplyParts } from '../llm/call/provider.ts'
import { wrap } from '../llm/call/wrap.ts'
import { extractText } from '../llm/extract-text.ts'
import { Model } from '../llm/model.ts'
import { rejectionError } from '../llm/errors/rejection.ts'
import type {
  ChatMessage,
  ChatParams,
  FinishReason,
  LLM,
  ModelSettings,
  ToolMetadata,
} from '../llm/types.ts'

/** A string streams word by word. An async iterable lets a test release each piece itself. */
export type ScriptedText = string | Iterable<string> | AsyncIterable<string>

export interface ScriptedAnswer {
  text?: ScriptedText
  reasoning?: ScriptedText
  toolCalls?: { name: string; args?: JsonObject | string; id?: string }[]
  /** Default: unknown. */
  usage?: TokenUsage
  finishReason?: FinishReason
  /**
   * Fails after the text, if there is any. A string or a `status` is read as a provider's refusal
   * is, so that 429 and 5xx are retried.
   */
  error?: Error | string | { status: number; message?: string; retryAfterMs?: number }
}

/** What the model was asked, after repairs such as the merging of two turns of one side. */
export interface ScriptedRequest extends Pick<ChatParams, 'responseFormat'> {
  messages: ChatMessage[]
  /** The text of all the messages. */
  prompt: string
  tools: ToolMetadata[]
  stream: boolean
  signal: AbortSignal
}

export type ScriptedReply = string | ScriptedAnswer
export type Responder = (
  request: ScriptedRequest,
  index: number,
) => ScriptedReply | Promise<ScriptedReply>

/** One reply for each request, in order, or a function that gives them all. */
export type Script = readonly (ScriptedReply | Responder)[] | Responder

export interface ScriptedModelOptions extends ModelSettings {
  /** Default: `scripted`. */
  model?: string
}

export interface ScriptedModel extends LLM {
  readonly requests: ScriptedRequest[]
}

/** A model that says what it is told to. Its calls take the same path as those of a real one. */
export function scriptedModel(
  script: Script = [],
  { model = 'scripted', ...settings }: ScriptedModelOptions = {},
): ScriptedModel {
  const requests: ScriptedRequest[] = []
  const provider: Provider = {
    facts: () => ({ model, contextWindow: 128_000 }),
    callee: () => ({ model }),
    patience: () => Infinity,
    async send(given) {
      const request = toScriptedRequest(given)
      const index = requests.push(request) - 1
      const entry = typeof script === 'function' ? script : script[index]
      if (entry === undefined) {
        const message = `The script has no reply for request ${index + 1}, which ends: ${request.prompt.slice(-200)}`
        throw new FlowhostError('script_exhausted', message)
      }
      const reply = typeof entry === 'function' ? await entry(request, index) : entry
      const answer = typeof reply === 'string' ? { text: reply } : reply
      if (!answer.text && !answer.reasoning) failIfTold(answer, model)
      return partsOf(answer, model, index)
    },
  }
  return Object.assign(new Model(wrap(provider, settings)), { requests })
}

function toScriptedRequest(request: ModelRequest): ScriptedRequest {
  const { messages, tools = [], responseFormat, stream, signal } = request
  const prompt = messages.map(({ content }) => extractText(content)).join('\n')
  return {
    messages,
    prompt,
    tools: tools.map(({ metadata }) => metadata),
    responseFormat,
    stream,
    signal,
  }
}

async function* partsOf(answer: ScriptedAnswer, model: string, index: number): ReplyParts {
  const {
    toolCalls = [],
    usage,
    finishReason = toolCalls.length > 0 ? 'tool_calls' : 'stop',
  } = answer
  for await (const reasoning of piecesOf(answer.reasoning)) yield [{ reasoning }]
  for await (const text of piecesOf(answer.text)) yield [{ text }]
  failIfTold(answer, model)
  const toolCall = toolCalls.map(({ name, args = {}, id }, at) => {
    return { id: id ?? `call_${index + 1}_${at + 1}`, name, input: args }
  })
  yield [{ options: { toolCall }, finishReason, usage }]
}

function piecesOf(text: ScriptedText = []): Iterable<string> | AsyncIterable<string> {
  return typeof text === 'string' ? text.split(/(?<=\s)(?=\S)/) : text
}

function failIfTold({ error }: ScriptedAnswer, model: string): void {
  if (error instanceof Error) throw error
  if (!error) return
  const refusal: Exclude<typeof error, string> =
    typeof error === 'string' ? { status: 400, message: error } : error
  const { status, message, retryAfterMs = 1 } = refusal
  const headers = new Headers({ 'retry-after-ms': String(retryAfterMs) })
  throw rejectionError({ status, headers, body: message && { message } }, { model })
}
