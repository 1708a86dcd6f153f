import { createParser } from 'eventsource-parser'
import { isRecord, parseJson } from '../../core/json.ts'

type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>

/** JSON-RPC's code for a closed connection, as the SDK has it. */
const connectionClosed = -32000
export const answerLost =
  'The connection to the MCP server broke. The call may or may not have taken effect.'
const eventStream = 'text/event-stream'

/**
 * When the stream that should carry an answer ends without it, the SDK waits for ever. This
 * `fetch` ends such a stream with an error for its request, unless the SDK can resume it.
 */
export function failingLostAnswers(fetch: Fetch): Fetch {
  /** The requests whose streams broke, by the last event that each received. */
  const resumable = new Map<string, unknown>()

  return async (url, init) => {
    const lastEventId = new Headers(init?.headers).get('last-event-id') ?? ''
    const resumedId = resumable.get(lastEventId)
    resumable.delete(lastEventId)
    const requestId = resumedId ?? requestIdOf(init?.body)
    if (requestId === undefined) return fetch(url, init)

    const fetching = fetch(url, init)
    const response = await (resumedId === undefined ? fetching : fetching.catch(() => undefined))
    const isStream = response?.ok && response.headers.get('content-type')?.includes(eventStream)
    if (isStream && response.body) {
      const onResumable = (eventId: string): void => void resumable.set(eventId, requestId)
      return new Response(watch(response.body, requestId, onResumable), response)
    }
    const isRedirect = response?.headers.has('location')
    if (isRedirect && resumedId !== undefined) resumable.set(lastEventId, resumedId)
    if (response && (resumedId === undefined || isRedirect)) return response
    await response?.body?.cancel()
    return new Response(failureEvent(requestId), { headers: { 'content-type': eventStream } })
  }
}

function requestIdOf(body: unknown): unknown {
  const message = typeof body === 'string' ? parseJson(body) : undefined
  return isRecord(message) && 'method' in message ? message.id : undefined
}

function failureEvent(id: unknown): Uint8Array<ArrayBuffer> {
  const message = { jsonrpc: '2.0', id, error: { code: connectionClosed, message: answerLost } }
  // The blank line ends an event that was cut off.
  return new TextEncoder().encode(`\n\ndata: ${JSON.stringify(message)}\n\n`)
}

function watch(
  body: ReadableStream<Uint8Array>,
  requestId: unknown,
  onResumable: (eventId: string) => void,
): ReadableStream<Uint8Array> {
  const reader = body.getReader()
  const decoder = new TextDecoder()
  let isAnswered = false
  let lastEventId: string | undefined
  const parser = createParser({
    onEvent({ id, data }) {
      lastEventId = id || lastEventId
      const message = parseJson(data)
      isAnswered ||= isRecord(message) && message.id === requestId && !('method' in message)
    },
  })
  return new ReadableStream({
    async pull(controller) {
      const { value } = await reader.read().catch(() => ({ value: undefined }))
      if (value) {
        parser.feed(decoder.decode(value, { stream: true }))
        return controller.enqueue(value)
      }
      if (!isAnswered && lastEventId) onResumable(lastEventId)
      else if (!isAnswered) controller.enqueue(failureEvent(requestId))
      controller.close()
    },
    cancel: (reason) => reader.cancel(reason),
  })
}
