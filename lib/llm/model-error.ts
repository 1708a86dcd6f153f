import { codeOf, FlowhostError, messageOf } from '../core/error.ts'
import { isRecord } from '../core/json.ts'
import { withoutSecrets } from '../core/log.ts'
import { parseRetryAfter } from './retry-after.ts'

/** Who was being called, for the words of an error. */
export interface Callee {
  origin: string
  model: string
  /** The environment variable that names this kind of model. */
  variable: 'MODEL' | 'EMBEDDING_MODEL'
  apiKey?: string
}

/** What a server said when it refused a request. */
export interface Rejection {
  /** Absent for an error inside a stream. */
  status?: number
  body: unknown
  headers?: Headers
}

interface Advice {
  /** The same request may well succeed later. */
  transient?: boolean
  retryAfterMs?: number
  /** The model's real window, if the server named it. */
  contextWindow?: number
  cause?: Error
}

export class ModelError extends FlowhostError {
  readonly advice: Advice

  constructor(code: string, message: string, { cause, ...advice }: Advice = {}) {
    super(code, message, cause && { cause })
    this.advice = advice
  }
}

const tooLong =
  /context[_ ](length|size|window)|(prompt|input) is too (long|large)|too many (input )?tokens|input token count|max_model_len/i
const unknownModel =
  /model_not_found|(unknown|invalid|no such) model|model.{0,100}(not found|does not exist|not a valid)/i
const badKey = /invalid_api_key|API.key.{0,20}(not valid|invalid)|valid API key/i
/** llama.cpp gives a 5xx for features that it was not started with, and says how to get them. */
const switchedOff = /is not supported|requires --/
const statedWindow = /(?:context length (?:is|of) |"n_ctx":|tokens > )(\d+)/i

export function rejectionError({ status, body, headers }: Rejection, callee: Callee): ModelError {
  const { origin, model, variable } = callee
  const said = redact(JSON.stringify(body ?? ''), callee)
  const cause = new Error(`The server said: ${said.slice(0, 1000)}`)

  if (status === 401 || badKey.test(said)) {
    const problem = callee.apiKey ? 'rejected the API key' : 'needs an API key'
    const message = `The model server at ${origin} ${problem}. Check OPENAI_API_KEY.`
    // No cause: servers quote part of the key.
    return new ModelError('invalid_api_key', message)
  }
  if (status === 403) {
    const message = `The model server at ${origin} denied access to "${model}". Check what the API key in OPENAI_API_KEY may use.`
    return new ModelError('model_access_denied', message, { cause })
  }
  if (status === 402 || said.includes('insufficient_quota')) {
    const message = `The account at ${origin} has used up its quota. Check its plan and billing.`
    return new ModelError('model_quota_exceeded', message, { cause })
  }
  const retryAfterMs = retryAfter(headers)
  if (status === 429 || /rate_limit/.test(said)) {
    const when = retryAfterMs ? `in ${Math.ceil(retryAfterMs / 1000)} s` : 'shortly'
    const message = `The rate limit of the model server at ${origin} was reached. Try again ${when}.`
    return new ModelError('model_rate_limited', message, { cause, transient: true, retryAfterMs })
  }
  if (status === 413 || tooLong.test(said)) {
    const contextWindow = Number(statedWindow.exec(said)?.[1]) || undefined
    const message = `The input is too long for the context length of "${model}". Shorten it, start a new chat, or use a model with a larger window.`
    return new ModelError('context_length_exceeded', message, { cause, contextWindow })
  }
  if (status === 404 || unknownModel.test(said)) {
    const message = `The model "${model}" was not found at ${origin}. Check ${variable}, and that OPENAI_BASE_URL is the API's root, which usually ends in /v1.`
    return new ModelError('model_not_found', message, { cause })
  }
  if (said.includes('content_filter')) {
    const message = "The model provider's content filter blocked the request. Rephrase it."
    return new ModelError('model_content_filter', message, { cause })
  }
  const isServerFault = status === undefined || status === 408 || status >= 500
  if (isServerFault && status !== 501 && !switchedOff.test(said)) {
    const message = `The model server at ${origin} failed${status ? ` with status ${status}` : ''}. Try again, or check that server's log.`
    return new ModelError('model_unavailable', message, { cause, transient: true, retryAfterMs })
  }
  const reason = isRecord(body) && typeof body.message === 'string' ? body.message : said
  const message = `The model server at ${origin} refused the request: ${redact(reason, callee).slice(0, 300)}`
  return new ModelError('model_rejected_request', message)
}

export function unreachableError(error: unknown, callee: Callee): ModelError {
  let root = error
  while (root instanceof Error && root.cause) root = root.cause
  const reason = codeOf(root) ?? redact(messageOf(root), callee)
  return new ModelError(
    'model_unreachable',
    `Cannot reach the model server at ${callee.origin} (${reason}). Check that it is running and that OPENAI_BASE_URL is right.`,
    { transient: true },
  )
}

export function interruptedError({ origin }: Callee): ModelError {
  return new ModelError(
    'model_interrupted',
    `The model server at ${origin} closed the connection before the answer was finished. Try again.`,
    { transient: true },
  )
}

export function silenceError({ origin }: Callee, milliseconds: number): ModelError {
  return new ModelError(
    'model_timeout',
    `The model server at ${origin} sent nothing for ${milliseconds / 1000} s. Try again, or raise the model's timeout option.`,
  )
}

export function unreadableError({ origin }: Callee): ModelError {
  return new ModelError(
    'invalid_model_response',
    `The server at ${origin} did not answer in the OpenAI format. Check that OPENAI_BASE_URL is the API's root, which usually ends in /v1.`,
  )
}

function redact(text: string, { apiKey }: Callee): string {
  // A short key is a placeholder for a local server, and replacing it would garble the text.
  return withoutSecrets(apiKey && apiKey.length >= 8 ? text.replaceAll(apiKey, '***') : text)
}

function retryAfter(headers: Headers | undefined): number | undefined {
  const precise = Number(headers?.get('retry-after-ms'))
  return precise > 0 ? precise : parseRetryAfter(headers?.get('retry-after'))
}
