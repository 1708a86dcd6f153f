import type { ChatService } from '../../chat/chat-service.ts'
import type { AnswerFeed } from '../../chat/stream/answer-feed.ts'
import { whileConnected } from '../chat.ts'
import { eventStream } from '../event-stream.ts'
import { baseUrlOf } from '../plain-answer/base-url.ts'
import { fenced } from '../plain-answer/markdown.ts'
import { type Audience, PlainAnswer, refuseUnfinished } from '../plain-answer/plain-answer.ts'
import { readConversation } from '../read-conversation.ts'
import { explain, Refusal } from '../refusal.ts'
import type { Call, Routes } from '../resource.ts'
import { completionEvents } from './chunk-stream.ts'
import { findModel } from './models.ts'
import { completionRequestSchema, toChatRequest } from './request.ts'
import type { Completion, CompletionHead, Usage } from './schemas.ts'
import { streamPlainText } from './text-stream.ts'

export interface CompletionOptions {
  service: ChatService
  devMode: boolean
}

/** A request whose run has started. */
interface Started {
  call: Call
  feed: AnswerFeed
  head: CompletionHead
}

export function completionRoutes({ service, devMode }: CompletionOptions): Routes {
  const { answers, chats, uploads, workflows } = service

  async function usageOf({ call, feed }: Started): Promise<Usage> {
    const { usage } = await chats.run(call.caller, feed.address.runId)
    const [input, output] = [usage.inputTokens ?? 0, usage.outputTokens ?? 0]
    return {
      prompt_tokens: input,
      completion_tokens: output,
      total_tokens: input + output,
      unknown_calls: usage.unknownCalls,
    }
  }

  function streamed(started: Started, withUsage: boolean): Response {
    const { call, feed, head } = started
    const next = completionEvents(streamPlainText(answers, feed, audienceOf(started)), {
      head,
      usage: withUsage ? () => usageOf(started) : undefined,
      explain: (error) => explain(error, devMode),
    })
    const onDisconnect = (): void => answers.abandon(feed)
    return eventStream(call, { next, onDisconnect }, headersOf(feed))
  }

  async function whole(started: Started): Promise<Response> {
    const { call, feed, head } = started
    const leave = (): void => answers.abandon(feed)
    try {
      const answer = await whileConnected(call.request, leave, () => answers.message(feed))
      refuseUnfinished(answer.metadata)
      const content = PlainAnswer.of(answer, audienceOf(started))
      const completion = toCompletion(head, content, await usageOf(started))
      return Response.json(completion, { headers: headersOf(feed) })
    } catch (error) {
      const { status, code, message } = explain(error, devMode)
      throw new Refusal(status, code, message, headersOf(feed))
    }
  }

  return {
    '/v1/chat/completions': {
      async POST(call) {
        const body = await readConversation(call, completionRequestSchema, uploads)
        const { id: model } = await findModel(workflows, call.caller.user, body.model)
        const feed = await answers.ask(call.caller, toChatRequest(body), { hold: call.hold })
        const created = Math.floor(Date.now() / 1000)
        const head = { id: `chatcmpl-${feed.address.runId}`, created, model }
        if (!body.stream) return whole({ call, feed, head })
        return streamed({ call, feed, head }, body.stream_options?.include_usage === true)
      },
    },
  }
}

/** OpenAI's clients retry a 5xx unless told not to, which would repeat the run's side effects. */
function headersOf({ address }: AnswerFeed): Record<string, string> {
  return { 'X-Chat-Id': address.chatId, 'X-Should-Retry': 'false' }
}

function toCompletion(head: CompletionHead, content: string, usage: Usage): Completion {
  const message = { role: 'assistant', content, refusal: null } as const
  const choices: Completion['choices'] = [
    { index: 0, message, logprobs: null, finish_reason: 'stop' },
  ]
  return { ...head, object: 'chat.completion', choices, usage }
}

function audienceOf({ call, feed }: Started): Audience {
  const baseUrl = baseUrlOf(call)
  const id = feed.address.chatId
  return {
    baseUrl,
    adviseReply(data) {
      const body = { id, message: { parts: [{ type: 'data-human_response', data }] } }
      return (
        `A message here cannot answer it. Open ${baseUrl}/chat/${id} or POST this to ${baseUrl}/api/chat:` +
        `\n\n${fenced(JSON.stringify(body), 'json')}`
      )
    },
  }
}
