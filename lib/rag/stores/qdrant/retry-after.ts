import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import { parseRetryAfter } from '../../../llm/errors/retry-after.ts'

interface HeadersMessage {
  request: { origin: string | URL }
  /** Names and values in turn. */
  response: { headers: Buffer[] }
}

const channel = 'undici:request:headers'

/**
 * Notes the pause that a server asks for, until `stop`. Qdrant's client keeps only the first digit
 * of `Retry-After`, so the header is read where `fetch` reports it.
 */
export function watchRetryAfter(origin: string): { pauseMs?: number; stop(): void } {
  const watch: ReturnType<typeof watchRetryAfter> = { stop: () => unsubscribe(channel, onHeaders) }
  function onHeaders(message: unknown): void {
    const { request, response } = message as HeadersMessage
    if (new URL(request.origin).origin !== origin || !Array.isArray(response.headers)) return
    const at = response.headers.findIndex((name) => /^retry-after$/i.test(String(name)))
    if (at >= 0) watch.pauseMs = parseRetryAfter(String(response.headers[at + 1]))
  }
  subscribe(channel, onHeaders)
  return watch
}
