import type { Caller } from '../chat/caller.ts'

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'

/** A request that has found its route and passed the access checks. */
export interface Call {
  request: Request
  url: URL
  /** The decoded `:name` segments of the route's pattern. A final `*` is `params['*']`. */
  params: Record<string, string>
  caller: Caller
}

export type Handler = (call: Call) => Response | Promise<Response>

export type Resource = Partial<Record<Method, Handler>>

/** Resources by path pattern, such as `/api/chats/:id` or `/api/files/data/*`. */
export type Routes = Record<string, Resource>
