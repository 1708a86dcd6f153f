import { Refusal } from '../refusal.ts'
import type { OpenAIError } from './schemas.ts'

/** A refusal that is about one field of the request. */
export class ParameterRefusal extends Refusal {
  readonly param: string

  constructor(status: number, code: string, param: string, message: string) {
    super(status, code, message)
    this.param = param
  }
}

const typeByStatus: Record<number, string> = {
  401: 'authentication_error',
  403: 'permission_error',
  429: 'rate_limit_error',
}

export function openAIError(refusal: Refusal): OpenAIError {
  const { status, code, message } = refusal
  const type = typeByStatus[status] ?? (status < 500 ? 'invalid_request_error' : 'server_error')
  const param = refusal instanceof ParameterRefusal ? refusal.param : null
  return { error: { message, type, param, code } }
}
