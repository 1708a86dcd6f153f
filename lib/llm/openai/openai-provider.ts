import type { Attributes } from '@opentelemetry/api'
import { isFlowhostError } from '../../core/error.ts'
import type { ModelRequest, Provider, ProviderFacts, ReplyParts } from '../call/provider.ts'
import { modelFromEnvironment, oneOf } from '../environment.ts'
import { guessContextWindow, preferences } from '../model-catalogue.ts'
import { adviceOf, type Callee } from '../errors/model-error.ts'
import type { ModelSettings } from '../types.ts'
import { ChatReply } from './chat-reply.ts'
import { chatRequest, type RequestBody, type SamplingOptions } from './chat-request.ts'
import { type ConnectionOptions, ModelServer } from './model-server.ts'
import { RefusedFields } from './refused-fields.ts'
import { readReply } from './reply-reader.ts'
import { ResponsesReply } from './responses-reply.ts'
import { responsesRequest } from './responses-request.ts'
import { askServer, type ServerFacts } from './server-facts.ts'

export type OpenAIApi = 'responses' | 'chat'

export interface OpenAIOptions extends ConnectionOptions, SamplingOptions {
  /** Default: `MODEL`; or else the best suited of the models that the server lists. */
  model?: string
  /** In tokens. Default: `MODEL_CONTEXT_WINDOW`, what the server says, or a guess from the name. */
  contextWindow?: number
  /** Default: `MODEL_CALLS_TOOLS`, or what the server says. */
  callsTools?: ModelSettings['callsTools']
  /** Default: `OPENAI_API`; or else `responses` on OpenAI and Azure, and `chat` elsewhere. */
  api?: OpenAIApi
}

const apis = {
  chat: { path: '/chat/completions', request: chatRequest, Reader: ChatReply },
  responses: { path: '/responses', request: responsesRequest, Reader: ResponsesReply },
}
/** Options that only Chat Completions has. */
const chatOnly =
  /^(n|stop|seed|logit_bias|logprobs|\w+_penalty|audio|modalities|prediction|web_search_options)$/
const asksForResponses = /v1\/responses|Responses API|chatCompletion operation does not work/i
const asksForChat =
  /not supported (with|in|by) the Responses API|Responses API is (enabled only|not enabled)/i
const isGone = new Set(['model_not_found', 'model_unreachable'])
const mostInquiries = 4

/** OpenAI, Azure or a compatible server, through either API. */
export class OpenAIProvider implements Provider {
  readonly #options: OpenAIOptions
  readonly #server: ModelServer
  readonly #refused = new RefusedFields()
  #asking: Promise<void> | undefined
  #timesAsked = 0
  #told: ServerFacts = {}
  #movedTo: OpenAIApi | undefined

  constructor(options: OpenAIOptions) {
    this.#options = options
    this.#server = new ModelServer(options)
  }

  async prepare(): Promise<void> {
    const chosen = this.#options.model || modelFromEnvironment().model
    // A `fetch` of the user's own may not expect other routes than the chat's.
    if (chosen && this.#options.additionalSessionOptions?.fetch) return
    const asking = this.#asking ?? this.#ask(chosen)
    // A server that did not say the first time may never do so, and must not hold up every call.
    if (this.#timesAsked === 1 || !(chosen ?? this.#told.model)) await asking
  }

  facts(): ProviderFacts {
    const told = this.#told
    const environment = modelFromEnvironment()
    const model =
      this.#options.model || environment.model || told.model || preferences.openai.otherwise
    const given = Math.max(0, this.#options.contextWindow ?? environment.contextWindow ?? 0)
    const window = given || told.contextWindow || guessContextWindow(model)
    return {
      model,
      contextWindow: told.isProvisional ? window : Math.min(window, told.contextWindow ?? Infinity),
      callsTools: this.#options.callsTools ?? environment.callsTools ?? told.callsTools,
      seesImages: told.seesImages,
      truncates: told.truncates ?? (this.#server.isHosted ? undefined : 'perhaps'),
    }
  }

  callee(): Callee {
    return this.#server.callee(this.facts().model)
  }

  attributes(): Attributes {
    return { ...this.#server.attributes, 'gen_ai.request.temperature': this.#options.temperature }
  }

  /** OpenAI's models can reason for minutes without a word. */
  patience(stream: boolean): number {
    return stream && !this.#server.isHosted ? 120_000 : 300_000
  }

  async send(request: ModelRequest): Promise<ReplyParts> {
    const callee = this.callee()
    const pinned = this.#options.api ?? oneOf('OPENAI_API', ['responses', 'chat'])
    let name = pinned ?? this.#movedTo ?? this.#usualApi(request)
    let reasonToMove: unknown
    for (;;) {
      const { path, Reader } = apis[name]
      const body = this.#bodyOf(request, name, callee.model)
      try {
        const response = await this.#server.open(callee, request.signal, (client, options) =>
          client.post(path, { ...options, body }),
        )
        if (reasonToMove) this.#movedTo = name
        return readReply(response, new Reader(response), request.stream)
      } catch (error) {
        if (wantsOtherApi(name, error)) {
          if (pinned || reasonToMove) throw reasonToMove ?? error
          reasonToMove = error
          name = name === 'chat' ? 'responses' : 'chat'
        } else if (!this.#refused.learn(error, body)) {
          if (isFlowhostError(error) && isGone.has(error.code)) this.#forget()
          throw error
        }
      }
    }
  }

  #ask(chosen: string | undefined): Promise<void> {
    const isLastTime = ++this.#timesAsked >= mostInquiries
    const asking = askServer(this.#server, chosen).then((facts) => {
      this.#told = facts.isProvisional
        ? { ...facts, model: facts.model ?? this.#told.model }
        : facts
      if (facts.isProvisional && !isLastTime) this.#asking = undefined
    })
    return (this.#asking = asking)
  }

  /** The server may come back with another model, or another window. */
  #forget(): void {
    this.#asking = undefined
    this.#timesAsked = 0
  }

  #usualApi(request: ModelRequest): OpenAIApi {
    if (!this.#server.isHosted || this.#server.url.pathname.includes('/deployments/')) return 'chat'
    const further = { ...this.#options.additionalChatOptions, ...request.additionalChatOptions }
    return Object.keys(further).some((name) => chatOnly.test(name)) ? 'chat' : 'responses'
  }

  #bodyOf(request: ModelRequest, api: OpenAIApi, model: string): RequestBody {
    const { reasoningEffort = modelFromEnvironment().effort } = this.#options
    const target = { ...this.#options, model, reasoningEffort, isHosted: this.#server.isHosted }
    return this.#refused.removeFrom(apis[api].request(request, target))
  }
}

function wantsOtherApi(api: OpenAIApi, error: unknown): boolean {
  const { said = '' } = adviceOf(error)
  if (api === 'chat') return asksForResponses.test(said)
  return asksForChat.test(said) || isFlowhostError(error, 'model_api_not_found')
}
