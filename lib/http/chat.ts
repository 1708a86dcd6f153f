import { z } from 'zod'
import type { ChatService } from '../chat/chat-service.ts'
import type { AnswerFeed, FeedPage } from '../chat/stream/answer-feed.ts'
import { chatRequestSchema } from '../protocol/chat-request.ts'
import { type EventSource, eventStream } from './event-stream.ts'
import { readQuery } from './read-body.ts'
import { readConversation } from './read-conversation.ts'
import { Refusal } from './refusal.ts'
import type { Call, Routes } from './resource.ts'

/** With `running=true`, what the chat waits for is left alone. */
export const cancelQuerySchema = z.object({ running: z.enum(['true', 'false']).optional() })

export function chatRoutes(
  { answers, uploads }: ChatService,
  suggestNextQuestions: boolean,
): Routes {
  function stream(call: Call, feed: AnswerFeed, onDisconnect: () => void): Response {
    const headers = { 'X-Chat-Id': feed.address.chatId, 'x-vercel-ai-ui-message-stream': 'v1' }
    const next: EventSource['next'] = (offer) =>
      feed.next((page) => offer(numbered(page))).then(toEvents)
    return eventStream(call, { next, onDisconnect }, headers)
  }

  async function finishedMessage(
    call: Call,
    feed: AnswerFeed,
    leave: () => void,
  ): Promise<Response> {
    const headers = { 'X-Chat-Id': feed.address.chatId }
    const message = await whileConnected(call.request, leave, () => answers.message(feed))
    const { status, error = '' } = message.metadata ?? {}
    if (status === 'failed') throw new Refusal(500, 'run_failed', error, headers)
    return Response.json(message, { headers })
  }

  return {
    '/api/chat': {
      async POST(call) {
        const { caller, hold } = call
        const body = await readConversation(call, chatRequestSchema, uploads)
        const streams = body.stream !== false
        const feed = await answers.ask(caller, body, {
          suggest: suggestNextQuestions && streams,
          hold,
        })
        // With no chat id of its own, a client that has left cannot come back for the answer.
        const mayReturn = body.id !== undefined
        const leave = (): void => (mayReturn ? feed.close() : answers.abandon(feed))
        return streams ? stream(call, feed, leave) : finishedMessage(call, feed, leave)
      },
    },

    '/api/chat/:id/stream': {
      async GET(call) {
        const feed = await answers.follow(
          call.caller,
          call.params.id ?? '',
          lastEventId(call.request),
        )
        return feed ? stream(call, feed, () => feed.close()) : new Response(null, { status: 204 })
      },
    },

    '/api/chat/:id/cancel': {
      async POST(call) {
        const which = readQuery(call, cancelQuerySchema).running === 'true' ? 'running' : undefined
        const cancelled = await answers.cancel(call.caller, call.params.id ?? '', which)
        return Response.json({ cancelled })
      },
    },
  }
}

/** Calls `onDisconnect` if the client leaves before `action` has ended. */
export async function whileConnected<T>(
  { signal }: Request,
  onDisconnect: () => void,
  action: () => Promise<T>,
): Promise<T> {
  if (signal.aborted) onDisconnect()
  signal.addEventListener('abort', onDisconnect)
  try {
    return await action()
  } finally {
    signal.removeEventListener('abort', onDisconnect)
  }
}

function numbered({ firstSeq, frames }: Pick<FeedPage, 'firstSeq' | 'frames'>): string {
  return frames.map((frame, index) => `id: ${firstSeq + index}\ndata: ${frame}\n\n`).join('')
}

function toEvents(page: FeedPage): { text: string; done: boolean } {
  const { trailer, done } = page
  let text = numbered(page)
  for (const frame of trailer) text += `data: ${frame}\n\n`
  return { text: done ? `${text}data: [DONE]\n\n` : text, done }
}

function lastEventId(request: Request): number {
  const id = request.headers.get('last-event-id') || '0'
  if (/^\d{1,15}$/.test(id)) return Number(id)
  throw new Refusal(
    400,
    'invalid_request',
    'Last-Event-ID must be the id of an event in this stream.',
  )
}
