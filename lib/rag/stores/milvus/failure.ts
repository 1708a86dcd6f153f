import { FlowhostError, messageOf } from '../../../core/error.ts'
import { isRecord } from '../../../core/json.ts'
import type { Status } from './client.ts'

const grpcCodes = { deadlineExceeded: 4, permissionDenied: 7, unavailable: 14, unauthenticated: 16 }
const collectionNotFound = 100

export interface Failure {
  error: FlowhostError
  /** Whether another attempt may succeed. */
  isPassing: boolean
}

/** Milvus reports most failures in a status, which the client returns, or throws in some form. */
export function statusIn(outcome: unknown): Status | undefined {
  const status = isRecord(outcome) && isRecord(outcome.status) ? outcome.status : outcome
  return isRecord(status) && 'error_code' in status ? (status as unknown as Status) : undefined
}

export function isSuccess(status: Status | undefined): boolean {
  return status?.error_code === 'Success' && !status.code
}

/** Names the cause, given what the client threw or a reply that is no success. */
export function failureOf(outcome: unknown, server: string): Failure {
  const failure = (code: string, what: string, isPassing = false): Failure => ({
    error: new FlowhostError(`milvus_${code}`, `${server} ${what}`, { cause: outcome }),
    isPassing,
  })
  const status = statusIn(outcome)
  if (status) {
    const isMissing =
      status.code === collectionNotFound || status.error_code === 'CollectionNotExists'
    const what = `refused a request (${status.reason}).`
    return failure(isMissing ? 'not_found' : 'refused', what, status.retriable)
  }
  const detail = messageOf(outcome).trim()
  switch (outcome instanceof Error && 'code' in outcome ? outcome.code : undefined) {
    case grpcCodes.unauthenticated:
    case grpcCodes.permissionDenied:
      return failure('unauthorized', `denied access (${detail}). Check the token or password.`)
    case grpcCodes.deadlineExceeded:
      return failure('unavailable', 'did not answer in time. Check it, or raise timeout.')
    case grpcCodes.unavailable:
      return failure('unavailable', `cannot be reached (${detail}). Check that it runs.`, true)
    case undefined:
      return failure('unavailable', 'did not answer as Milvus does. Check the address.')
    default:
      return failure('refused', `refused a request (${detail}).`)
  }
}
