import type { Attributes } from '@opentelemetry/api'
import type Client from 'openai'
import type { ClientOptions } from 'openai'
import { FlowhostError } from '../../core/error.ts'
import { Deadline } from '../deadline.ts'
import {
  type Callee,
  ModelError,
  rejectionError,
  silenceError,
  unreachableError,
} from '../model-error.ts'
import { ResponseBody } from './response-body.ts'
import { Retries } from '../call/retries.ts'

export interface ConnectionOptions {
  /** Default: `OPENAI_API_KEY`. Servers other than OpenAI's may need none. */
  apiKey?: string
  /** Default: `OPENAI_BASE_URL`, or else OpenAI. */
  baseURL?: string
  /** Retries after 429, 5xx or a lost connection. Default: 3. */
  maxRetries?: number
  /** The longest silence from the server, in milliseconds. Default: 2 minutes; 5 unstreamed. */
  timeout?: number
  /** Passed to the `openai` client, such as `defaultHeaders` or `fetch`. */
  additionalSessionOptions?: ClientOptions
}

export interface ServerRequest extends Pick<Callee, 'model' | 'variable'> {
  /** Used unless the connection has a timeout of its own. */
  timeout: number
  signal: AbortSignal | undefined
  send(client: Client, options: { signal: AbortSignal }): { asResponse(): Promise<Response> }
}

const openAIURL = 'https://api.openai.com/v1'
let sdk: Promise<typeof import('openai')> | undefined

/** An environment variable, where a blank one counts as unset. */
export function fromEnvironment(name: string): string | undefined {
  return process.env[name]?.trim() || undefined
}

/** An OpenAI-compatible server. The environment is read on use, as `.env` may load late. */
export class ModelServer {
  readonly #options: ConnectionOptions
  #client: Client | undefined

  constructor(options: ConnectionOptions) {
    this.#options = options
  }

  get isOpenAI(): boolean {
    return /^https:\/\/([\w-]+\.)?api\.openai\.com(\/|$)/.test(this.#baseURL)
  }

  get attributes(): Attributes {
    const { hostname, port, protocol } = this.#url()
    return {
      'gen_ai.provider.name': 'openai',
      'server.address': hostname,
      'server.port': Number(port || (protocol === 'https:' ? 443 : 80)),
    }
  }

  retries(signal: AbortSignal | undefined): Retries {
    return new Retries(this.#options.maxRetries ?? 3, signal)
  }

  /** Makes one attempt, and resolves once the headers of a successful response have arrived. */
  async open({ model, variable, send, signal, timeout }: ServerRequest): Promise<ResponseBody> {
    const { OpenAI, APIError, APIConnectionTimeoutError } = await (sdk ??= import('openai'))
    const callee: Callee = { origin: this.#url().origin, model, variable, apiKey: this.#apiKey }
    const client = (this.#client ??= new OpenAI(this.#clientOptions()))
    const limit = this.#options.timeout ?? timeout
    const deadline = new Deadline(limit, () => silenceError(callee, limit), signal)
    try {
      const response = await send(client, { signal: deadline.signal }).asResponse()
      return new ResponseBody(response, deadline, callee)
    } catch (error) {
      deadline.release()
      deadline.signal.throwIfAborted()
      if (!(error instanceof APIError)) throw error
      if (!error.status) {
        throw unreachableError(
          error instanceof APIConnectionTimeoutError ? 'timeout' : error,
          callee,
        )
      }
      const { status, headers } = error
      throw rejectionError({ status, headers, body: error.error ?? error.message }, callee)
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

  #url(): URL {
    const url = URL.canParse(this.#baseURL) ? new URL(this.#baseURL) : undefined
    if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url
    throw new FlowhostError(
      'invalid_base_url',
      'OPENAI_BASE_URL must be an http or https URL with no password in it, such as http://localhost:11434/v1.',
    )
  }

  #clientOptions(): ClientOptions {
    const apiKey = this.#apiKey
    const session = this.#options.additionalSessionOptions
    if (!apiKey && this.isOpenAI) {
      const message = 'There is no API key for OpenAI. Set OPENAI_API_KEY in .env.'
      throw new ModelError('missing_api_key', message)
    }
    // Node's own error for a bad header would quote the key.
    if (apiKey && /[^\x20-\x7e]/.test(apiKey)) {
      const message = 'The API key holds a line break or a stray character. Check OPENAI_API_KEY.'
      throw new ModelError('invalid_api_key', message)
    }
    const noKey = { defaultHeaders: { Authorization: null, ...session?.defaultHeaders } }
    return {
      ...session,
      ...(apiKey ? {} : noKey),
      // The client insists on a key; without one, the header above is removed instead.
      apiKey: apiKey ?? 'none',
      baseURL: this.#baseURL,
      maxRetries: 0,
    }
  }
}
