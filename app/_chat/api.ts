import type { Chat, ChatList, Refusal, RunReport } from '../../lib/protocol/api.ts'
import type { ArtifactEdit } from '../../lib/protocol/artifact-edit.ts'
import type { PageConfig } from '../../lib/protocol/page-config.ts'
import type { AnyArtifact } from '../../lib/protocol/parts.ts'

export const basePath = globalThis.document?.documentElement.dataset.basePath ?? ''

/** Puts the base path before a path on this server. Any other URL is returned as it is. */
export function withBasePath(url: string): string {
  return url.startsWith('/') && !url.startsWith('//') ? basePath + url : url
}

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
    return [0, 502, 503, 504].includes(this.status)
  }
}

export function unreachable(): RequestError {
  return new RequestError(0, 'unreachable', 'The server cannot be reached. Check your connection.')
}

const unauthorizedListeners = new Set<(code: string) => void>()

/** Calls `listener` with the error's code whenever a request is refused for want of credentials. */
export function onUnauthorized(listener: (code: string) => void): () => void {
  unauthorizedListeners.add(listener)
  return () => unauthorizedListeners.delete(listener)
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
  return new RequestError(status, 'http_error', `The server answered with status ${status}.`)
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
  if (!response.ok) throw toRequestError(response.status, await response.text())
  return response
}

export async function requestJson<T>(path: string, options?: RequestOptions): Promise<T> {
  const response = await request(path, options)
  return response.json().catch((error: unknown) => {
    throw options?.signal?.aborted ? error : unreachable()
  })
}

const chatPath = (id: string): string => `/api/chats/${encodeURIComponent(id)}`

export const api = {
  config: () => requestJson<PageConfig>('/api/config'),
  signIn: (key: string) => request('/api/session', { method: 'POST', json: { key } }),
  chats: (query: { q?: string; cursor?: string }, signal?: AbortSignal) =>
    requestJson<ChatList>(`/api/chats?${new URLSearchParams(query)}`, { signal }),
  chat: (id: string, signal?: AbortSignal) => requestJson<Chat>(chatPath(id), { signal }),
  changeChat: (id: string, change: { title?: string; branch?: string }) =>
    requestJson<Chat>(chatPath(id), { method: 'PATCH', json: change }),
  deleteChat: (id: string) => request(chatPath(id), { method: 'DELETE' }),
  cancel: (id: string) => request(`/api/chat/${encodeURIComponent(id)}/cancel`, { method: 'POST' }),
  saveArtifact: (chatId: string, artifact: AnyArtifact) =>
    requestJson<ArtifactEdit>(`${chatPath(chatId)}/artifacts`, {
      method: 'POST',
      json: { artifact },
    }),
  run: (id: string) => requestJson<RunReport>(`/api/runs/${encodeURIComponent(id)}`),
}
