import { randomUUID } from 'node:crypto'
import { FlowhostError, isFlowhostError, messageOf } from '../core/error.ts'
import { logger, withoutSecrets } from '../core/log.ts'

/** A request that will not be served, with the status to say so. */
export class Refusal extends FlowhostError {
  readonly status: number
  readonly headers: Record<string, string>

  constructor(status: number, code: string, message: string, headers: Record<string, string> = {}) {
    super(code, message)
    this.status = status
    this.headers = headers
  }
}

/** The layers below know no HTTP, so their errors get a status here. */
const statusByCode: Record<string, number> = {
  invalid_request: 400,
  invalid_answer: 400,
  invalid_payload: 400,
  invalid_event: 400,
  empty_message: 400,
  too_many_messages: 400,
  empty_file: 400,
  invalid_name: 400,
  not_approver: 403,
  not_awaited: 404,
  unknown_workflow: 404,
  workflow_file_not_found: 404,
  not_found: 404,
  run_active: 409,
  nothing_waiting: 409,
  workflow_changed: 409,
  path_taken: 409,
  holds_closed_files: 409,
  data_read_only: 409,
  file_changed: 409,
  file_exists: 412,
  too_large: 413,
  chat_too_large: 413,
  compile_failed: 422,
  idempotency_key_reused: 422,
  too_many_runs: 429,
  token_limit: 429,
  issuer_unavailable: 503,
  server_busy: 503,
  shutting_down: 503,
  storage_unavailable: 503,
  storage_full: 507,
}

/** The refusal for an error with a known cause. */
export function toRefusal(error: unknown): Refusal | undefined {
  if (!isFlowhostError(error)) return undefined
  if (error instanceof Refusal) return error
  const status = statusByCode[error.code] ?? 500
  const temporary = status === 429 || status === 503
  // The limit of tokens is by day, in UTC.
  const seconds =
    error.code === 'token_limit' ? 86_400 - (Math.floor(Date.now() / 1000) % 86_400) : 2
  return new Refusal(
    status,
    error.code,
    error.message,
    temporary ? { 'Retry-After': String(seconds) } : {},
  )
}

/** What a client may be told of any error. An unknown cause is logged, and masked outside dev mode. */
export function explain(err: unknown, devMode: boolean): Refusal {
  const known = toRefusal(err)
  if (known) return known
  const errorId = randomUUID()
  logger().error({ errorId, err }, 'Request failed')
  const masked = `The request failed. The server's log has the cause under ${errorId}.`
  return new Refusal(500, 'internal_error', devMode ? withoutSecrets(messageOf(err)) : masked)
}

export function refusalResponse({ status, code, message, headers }: Refusal): Response {
  return Response.json({ error: { code, message } }, { status, headers })
}
