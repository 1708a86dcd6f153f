import type { Attributes } from '@opentelemetry/api'
import type { ClientOptions } from 'openai'
import { checkedUrl, checkKey, fromEnvironment } from '../environment.ts'
import { type Callee, ModelError, unreachableError } from '../errors/model-error.ts'
import { patientFetch } from '../network/patient-fetch.ts'
import { rejectionError } from '../errors/rejection.ts'
import type { Client } from './client.ts'
import { ResponseBody } from './response-body.ts'

export interface ConnectionOptions {
  /** Default: `OPENAI_API_KEY`. Servers other than OpenAI's may need none. */
  apiKey?: string
  /** Default: `OPENAI_BASE_URL`, or else OpenAI. */
  baseURL?: string
  /** Retries after 429, 5xx or a lost connection. Default: 3. */
  maxRetries?: number
  /** The longest silence from the server, in milliseconds. Default: 2 or 5 minutes. */
  timeout?: number
  /** Passed to the `openai` client, such as `defaultHeaders` or `fetch`. */
  additionalSessionOptions?: ClientOptions
}

type Send = (
  client: Client,
  options: { signal: AbortSignal },
) => { asResponse(): Promise<Response> }

const openAIURL = 'https://api.openai.com/v1'
const onOpenAI = /^https:\/\/([\w-]+\.)?api\.openai\.com(\/|$)/
const onAzure = /^https:\/\/[\w.-]+\.(openai|cognitiveservices|services\.ai)\.azure\.\w+(\/|$)/
let sdk: Promise<typeof import('./client.ts')> | undefined

export function loadClient(): Promise<typeof import('./client.ts')> {
  return (sdk ??= import('./client.ts'))
}

/** An OpenAI-compatible server. The environment is read on use, as `.env` may load late. */
export class ModelServer {
  readonly #options: ConnectionOptions
  #client: Client | undefined

  constructor(options: ConnectionOptions) {
    this.#options = options
  }

  get isOpenAI(): boolean {
    return onOpenAI.test(this.#baseURL)
  }

  get isAzure(): boolean {
    return onAzure.test(this.#baseURL)
  }

  /** On OpenAI or Azure, and not on a compatible server. */
  get isHosted(): boolean {
    return this.isOpenAI || this.isAzure
  }

  get timeout(): number | undefined {
    return this.#options.timeout
  }

  get url(): URL {
    const url = checkedUrl(this.#baseURL, 'OPENAI_BASE_URL')
    // Azure's portal shows the address without the API's path.
    return this.isAzure && url.pathname === '/' ? new URL('/openai/v1', url) : url
  }

  get attributes(): Attributes {
    const { hostname, port, protocol } = this.url
    return {
      'gen_ai.provider.name': this.isAzure ? 'azure.ai.openai' : 'openai',
      'server.address': hostname,
      'server.port': Number(port || (protocol === 'https:' ? 443 : 80)),
    }
  }

  callee(model: string, variable = 'MODEL'): Callee {
    const settings = { model: variable, key: 'OPENAI_API_KEY', url: 'OPENAI_BASE_URL' }
    return { model, origin: this.url.origin, apiKey: this.#apiKey, settings }
  }

  /** Makes one attempt, and resolves once the headers of a successful response have arrived. */
  async open(callee: Callee, signal: AbortSignal, send: Send): Promise<ResponseBody> {
    const { Client, APIError, APIConnectionTimeoutError } = await loadClient()
    const client = (this.#client ??= new Client(this.#clientOptions()))
    try {
      return new ResponseBody(await send(client, { signal }).asResponse(), signal, callee)
    } catch (error) {
      signal.throwIfAborted()
      if (!(error instanceof APIError)) throw error
      const { status, headers, error: body } = error
      if (status) throw rejectionError({ status, headers, body }, callee)
      throw unreachableError(error instanceof APIConnectionTimeoutError ? 'timeout' : error, callee)
    }
  }

  get #baseURL(): string {
    const { baseURL, additionalSessionOptions: session } = this.#options
    return baseURL || session?.baseURL || fromEnvironment('OPENAI_BASE_URL') || openAIURL
  }

  get #apiKey(): string | undefined {
    const { apiKey, additionalSessionOptions: session } = this.#options
    const given = apiKey ?? (typeof session?.apiKey === 'string' ? session.apiKey : undefined)
    return (given ?? fromEnvironment('OPENAI_API_KEY'))?.trim() || undefined
  }

  #clientOptions(): ClientOptions {
    const apiKey = this.#apiKey
    const session = this.#options.additionalSessionOptions
    if (!apiKey && this.isOpenAI) {
      const message = 'There is no API key for OpenAI. Set OPENAI_API_KEY in .env.'
      throw new ModelError('missing_api_key', message)
    }
    checkKey(apiKey, 'OPENAI_API_KEY')
    const noKey = { defaultHeaders: { Authorization: null, ...session?.defaultHeaders } }
    return {
      fetch: patientFetch,
      // Our own deadline is the one that counts, and this one would end at ten minutes.
      timeout: 2 ** 31 - 1,
      ...session,
      ...(apiKey ? {} : noKey),
      // The client insists on a key; without one, the header above is removed instead.
      apiKey: apiKey ?? 'none',
      baseURL: this.url.href,
      maxRetries: 0,
    }
  }
}
