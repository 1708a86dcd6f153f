import type { Caller } from '../chat/caller.ts'
import type { Limits } from '../chat/limits.ts'
import type { Hold } from '../chat/memory-budget.ts'

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'

/** A request that has found its route and passed the access checks. */
export interface Call {
  request: Request
  url: URL
  /** What the caller puts before every path of the API, such as `/support`. Usually empty. */
  basePath: string
  /** The decoded `:name` segments of the route's pattern. A final `*` is `params['*']`. */
  params: Record<string, string>
  caller: Caller
  isAdmin: boolean
  limits: Limits
  /** Counts the memory that this request takes, until its response has been sent. */
  hold: Hold
}

export interface Handler {
  (call: Call): Response | Promise<Response>
  /** Default: everyone who passes sign-in and the API key. For `anyone`, the caller is nobody. */
  openTo?: 'anyone' | 'admins' | 'admins or key'
}

export type Resource = Partial<Record<Method, Handler>>

/** Resources by path pattern, such as `/api/chats/:id` or `/api/files/data/*`. */
export type Routes = Record<string, Resource>

export function openToAll(handler: Handler): Handler {
  return Object.assign(handler, { openTo: 'anyone' as const })
}

/** To everyone else, the route does not exist. */
export function forAdmins(handler: Handler): Handler {
  return Object.assign(handler, { openTo: 'admins' as const })
}
