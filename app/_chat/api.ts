import type { Chat, ChatList, Refusal, RunReport } from '../../lib/protocol/api.ts'
import type { PageConfig } from '../../lib/protocol/page-config.ts'
import { basePath } from './base-path.ts'
import { announceChange, setPolling } from './changes.ts'
import { awaitServer } from './connection.ts'
import { t } from './text/text.ts'

export { basePath }

/** Puts the base path before a path on this server. Any other URL is returned as it is. */
export function withBasePath(url: string): string {
  return url.startsWith('/') && !url.startsWith('//') ? basePath + url : url
}

const gatewayStatuses = [502, 503, 504]

/** A request that the server refused or, with status 0, that never reached it. */
export class RequestError extends Error {
  readonly status: number
  readonly code: string

  constructor(status: number, code: string, message: string) {
    super(message)
    this.status = status
    this.code = code
  }

  /** Whether the same request may well succeed in a moment. */
  get isTemporary(): boolean {
    return this.status === 0 || gatewayStatuses.includes(this.status)
  }
}

/** Also begins to watch for the server's return: see `onReconnect`. */
export function unreachable(status = 0): RequestError {
  void awaitServer()
  const message = t('The server cannot be reached. Check your connection.')
  return new RequestError(status, 'unreachable', message)
}

/** Whether the error will be out of date once the server is back, or has its key. */
export function isOutage(error: unknown): boolean {
  return error instanceof RequestError && ['unreachable', 'api_key_required'].includes(error.code)
}

const unauthorizedListeners = new Set<(code: string) => void>()

/** Calls `listener` with the error's code whenever a request is refused for want of credentials. */
export function onUnauthorized(listener: (code: string) => void): () => void {
  unauthorizedListeners.add(listener)
  return () => unauthorizedListeners.delete(listener)
}

/** A proxy whose own session has ended redirects every request to its sign-in page, which is a 200. */
export function refuseSignInPage(wasRedirected: boolean, contentType: string | null): void {
  if (!wasRedirected || !contentType?.startsWith('text/html')) return
  setPolling(false)
  for (const listener of unauthorizedListeners) listener('unauthorized')
  throw new RequestError(401, 'unauthorized', t('Your session has ended'))
}

/** Reads a failed response, which a proxy may have written in place of our server. */
export function toRequestError(status: number, body: string): RequestError {
  try {
    const { code, message } = (JSON.parse(body) as Refusal).error
    if (status === 401) for (const listener of unauthorizedListeners) listener(code)
    if (typeof message === 'string') return new RequestError(status, code, message)
  } catch {
    // Not a refusal of ours, so the status is all there is to tell.
  }
  if (gatewayStatuses.includes(status)) return unreachable(status)
  const message = t('The server answered with status {status}.', { status })
  return new RequestError(status, 'http_error', message)
}

export interface RequestOptions extends RequestInit {
  /** Sent as the JSON body. */
  json?: unknown
}

/** `fetch` for a path on this server. Anything but success throws a `RequestError`. */
export async function request(
  path: string,
  { json, ...init }: RequestOptions = {},
): Promise<Response> {
  if (json !== undefined) {
    init.body = JSON.stringify(json)
    init.headers = { 'Content-Type': 'application/json', ...init.headers }
  }
  const response = await fetch(withBasePath(path), init).catch((error: unknown) => {
    throw init.signal?.aborted ? error : unreachable()
  })
  setPolling(response.status !== 401)
  if (response.status >= 400) throw toRequestError(response.status, await response.text())
  refuseSignInPage(response.redirected, response.headers.get('content-type'))
  if (init.method && /^\/api\/(chats?|runs)\b/.test(path)) announceChange()
  return response
}

export async function requestJson<T>(path: string, options?: RequestOptions): Promise<T> {
  return readJson(await request(path, options), options?.signal)
}

function readJson<T>(response: Response, signal?: AbortSignal | null): Promise<T> {
  return response.json().catch((error: unknown) => {
    throw signal?.aborted ? error : unreachable()
  })
}

export const chatPath = (id: string): string => `/api/chats/${encodeURIComponent(id)}`
const runPath = (id: string): string => `/api/runs/${encodeURIComponent(id)}`

export const api = {
  config: () => requestJson<PageConfig>('/api/config'),
  signIn: (key: string) =>
    request('/api/session', { method: 'POST', json: { key } }).then(() => void awaitServer()),
  chats: (query: { q?: string; cursor?: string }, signal?: AbortSignal) =>
    requestJson<ChatList>(`/api/chats?${new URLSearchParams(query)}`, { signal }),
  chat: (id: string, signal?: AbortSignal) => requestJson<Chat>(chatPath(id), { signal }),
  /** Gives nothing while the chat is still at `revision`. */
  async changedChat(id: string, revision: number | undefined, signal?: AbortSignal) {
    const headers = revision === undefined ? undefined : { 'If-None-Match': `"${revision}"` }
    const response = await request(chatPath(id), { headers, signal })
    return response.status === 304 ? undefined : readJson<Chat>(response, signal)
  },
  changeChat: (id: string, change: { title?: string; branch?: string }) =>
    requestJson<Chat>(chatPath(id), { method: 'PATCH', json: change }),
  deleteChat: (id: string) => request(chatPath(id), { method: 'DELETE' }),
  /** Stops the answer in progress, and leaves runs that wait. */
  cancel: (id: string) =>
    request(`/api/chat/${encodeURIComponent(id)}/cancel?running=true`, { method: 'POST' }),
  cancelRun: (id: string) => request(`${runPath(id)}/cancel`, { method: 'POST' }),
  retryRun: (id: string) => request(`${runPath(id)}/retry`, { method: 'POST' }),
  run: (id: string) => requestJson<RunReport>(runPath(id)),
}
