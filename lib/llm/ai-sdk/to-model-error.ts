import { isFlowhostError } from '../../core/error.ts'
import { isRecord } from '../../core/json.ts'
import {
  type Callee,
  interruptedError,
  ModelError,
  redact,
  unreachableError,
  unreadableError,
} from '../errors/model-error.ts'
import { rejectionError } from '../errors/rejection.ts'

/** The fields of the AI SDK's errors. Their classes differ between copies of the package. */
interface SdkError extends Error {
  url?: string
  statusCode?: number
  responseBody?: string
  responseHeaders?: Record<string, string>
  data?: unknown
}

/** Our error for what an AI SDK model threw, or sent as an `error` part. */
export function toModelError(error: unknown, model: Callee): unknown {
  if (isFlowhostError(error)) return error
  if (!(error instanceof Error)) return rejectionError({ body: error }, model)
  const {
    name,
    message,
    url,
    statusCode: status,
    responseBody,
    responseHeaders,
    data,
  }: SdkError = error
  const callee = url && URL.canParse(url) ? { ...model, origin: new URL(url).origin } : model
  if (status && status >= 400) {
    const body = responseBody ?? (isRecord(data) ? data : message)
    return rejectionError({ status, body, headers: new Headers(responseHeaders) }, callee)
  }
  if (name === 'AI_LoadAPIKeyError')
    return new ModelError('missing_api_key', redact(message, callee))
  if (/^AI_(JSONParse|TypeValidation|InvalidResponseData|EmptyResponseBody)/.test(name)) {
    return unreadableError(callee)
  }
  if (name === 'AI_APICallError') {
    if (!status) return unreachableError(error, callee)
    return /JSON/.test(message) ? unreadableError(callee) : interruptedError(callee)
  }
  if (name.startsWith('AI_')) return rejectionError({ status: 400, body: message }, callee)
  // What Node's `fetch` throws when a socket closes in the middle of a body.
  return message === 'terminated' ? interruptedError(callee) : error
}
