import { isRecord, parseJson } from '../../core/json.ts'
import {
  type Advice,
  type Callee,
  ModelError,
  nameOf,
  redact,
  settingsOf,
  tooLongError,
} from './model-error.ts'
import { parseRetryAfter } from './retry-after.ts'

/** What a server said when it refused a request. */
export interface Rejection {
  /** Absent for an error inside a stream. */
  status?: number
  /** Parsed or not. */
  body: unknown
  headers?: Headers
}

const tooLong =
  /context[_ ](length|size|window|limit)|(prompt|input) (is )?too (long|large)|request[_ ]too[_ ]large|too many (input )?tokens|(input|prompt) token count|max_model_len|maximum (prompt|allowed input) length|reduce the length of the messages|range of input length|exceeded model token limit/i
const statedWindow =
  /(?:(?:context|prompt) length (?:is|of) (?:only )?|"n_ctx":|tokens > |tokens allowed \(|\): Limit |input length should be \[1, )(\d+)(?!,?\d)/i
const unknownModel =
  /model_not_found|DeploymentNotFound|(unknown|invalid|no such) model|model.{0,100}(not found|does not exist|not a valid|no longer available|decommissioned)|"model: /i
const badKey = /invalid_api_key|API.key.{0,20}(not valid|invalid)|valid API key/i
const noCredit = /insufficient_quota|credit balance is too low/
const noSuchRoute =
  /^$|^(404\W*)?((page|file|resource|route) )?not found|no such route|invalid url|cannot post|^</i
/** llama.cpp gives a 5xx for what its flags or the model's template rule out. */
const switchedOff = /not supported|requires --|roles must alternate|jinja|failed to load image/i
const lacking: [Advice['lacks'], RegExp][] = [
  [
    'tools',
    /not support (tools?|function.call)(?!_| choice)|(tools|tool use|(tool|function) calling)\W* (is |are )?not (supported|enabled)|support tool use|enable-auto-tool-choice|requires --jinja/i,
  ],
  [
    'images',
    /not support (image|vision|multimodal)|image input is not (supported|enabled)|support image input|image_url is only supported|not a multimodal model|unknown variant .image_url/i,
  ],
]

/** The error for a refusal, whichever provider's shape it has. */
export function rejectionError(rejection: Rejection, callee: Callee): ModelError {
  const body = parsed(rejection.body)
  const status = rejection.status ?? statusIn(body)
  const said = redact(JSON.stringify(body ?? '', withoutEchoes), callee).slice(0, 4000)
  const reason = redact(reasonIn(body) ?? (isRecord(body) ? said : ''), callee).slice(0, 300)
  const because = reason ? ` It said: ${reason}` : ''
  const who = nameOf(callee)
  const settings = settingsOf(callee)
  const cause = new Error(`The server said: ${said.slice(0, 1000)}`)
  const fail = (code: string, message: string, advice?: Advice): ModelError =>
    new ModelError(code, message, { cause, said, ...advice })

  if (status === 401 || badKey.test(said)) {
    const problem =
      callee.apiKey || !callee.settings?.key ? 'rejected the API key' : 'needs an API key'
    // Nothing of what it said is kept: servers quote part of the key.
    return new ModelError('invalid_api_key', `The ${who} ${problem}. Check ${settings.key}.`)
  }
  if (status === 403) {
    const message = `The ${who} denied access to "${callee.model}". Check what ${settings.key} may use.`
    return fail('model_access_denied', message + because)
  }
  if (status === 402 || noCredit.test(said)) {
    const message = `The account with the ${who} has used up its quota. Check its plan and billing.`
    return fail('model_quota_exceeded', message + because)
  }
  const retryAfterMs = retryAfter(rejection.headers, said)
  const isRateLimit = status === 429 || /rate_limit/.test(said)
  // A request that is larger than a whole minute's allowance would never get through.
  if (status === 413 || (isRateLimit ? /request too large/i : tooLong).test(said)) {
    const contextWindow = Number(statedWindow.exec(said)?.[1]) || undefined
    return tooLongError(callee, { cause, said, contextWindow }, because)
  }
  if (isRateLimit) {
    const when = retryAfterMs ? `in ${Math.ceil(retryAfterMs / 1000)} s` : 'shortly'
    const message = `The rate limit of the ${who} was reached. Try again ${when}.`
    return fail('model_rate_limited', message + because, { transient: true, retryAfterMs })
  }
  const lacks = lacking.find(([, words]) => words.test(said))?.[0]
  if (!lacks && (unknownModel.test(said) || reason.startsWith(`No endpoints found for `))) {
    const message = `The model "${callee.model}" was not found by the ${who}. Check ${settings.model}.`
    return fail('model_not_found', message + because)
  }
  if (status === 404 && noSuchRoute.test(reason)) {
    const message = `The ${who} has no API at that path. Check that ${settings.url} is the API's root, which usually ends in /v1.`
    return fail('model_api_not_found', message)
  }
  if (said.includes('content_filter')) {
    const message = "The model provider's content filter blocked the request. Rephrase it."
    return fail('model_content_filter', message)
  }
  const isServerFault = status === undefined || status === 408 || (status >= 500 && status !== 501)
  if (isServerFault && !lacks && !switchedOff.test(said)) {
    const message = `The ${who} failed${status ? ` with status ${status}` : ''}. Try again, or check that server's log.`
    // The text of a crash is for the log. A gateway's, or an overloaded provider's, explains.
    const detail = status === 500 || !isRecord([body].flat()[0]) ? '' : because
    return fail('model_unavailable', message + detail, { transient: true, retryAfterMs })
  }
  const message = `The ${who} refused the request: ${reason || `status ${status}`}`
  return fail('model_rejected_request', message, { lacks })
}

/** Servers quote the request or the model's output, whose words say nothing about the cause. */
function withoutEchoes(key: string, value: unknown): unknown {
  if (key === 'input' || key === 'failed_generation') return undefined
  return key === 'raw' ? parsed(value) : value
}

function parsed(value: unknown): unknown {
  return typeof value === 'string' ? (parseJson(value) ?? value) : value
}

/** The innermost message. Gateways wrap that of the provider behind them, often as JSON text. */
function reasonIn(value: unknown): string | undefined {
  const body = parsed(value)
  if (typeof body === 'string') return body.trim() || undefined
  if (Array.isArray(body)) return reasonIn(body[0])
  if (!isRecord(body)) return undefined
  const raw = isRecord(body.metadata) ? body.metadata.raw : undefined
  const field = Array.isArray(body.loc) ? `${body.loc.join('.')}: ` : ''
  const inner = [raw, isRecord(body.error) && body.error, body.message, body.detail, body.msg]
  const reason = [...inner, body.error].map(reasonIn).find(Boolean)
  return reason && field + reason
}

/** An error inside a stream may hold the status that it would have had. */
function statusIn(body: unknown): number | undefined {
  if (!isRecord(body)) return undefined
  if (body.type === 'invalid_request_error' || body.code === 'invalid_prompt') return 400
  const code = Number(body.code)
  return code >= 400 && code < 600 ? code : statusIn(body.error)
}

function retryAfter(headers: Headers | undefined, said: string): number | undefined {
  const precise = Number(headers?.get('retry-after-ms'))
  if (precise > 0) return precise
  return parseRetryAfter(headers?.get('retry-after') ?? /"retryDelay":"([\d.]+)s"/.exec(said)?.[1])
}
