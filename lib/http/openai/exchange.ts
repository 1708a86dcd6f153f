import type { ChatService } from '../../chat/chat-service.ts'
import type { AnswerFeed } from '../../chat/stream/answer-feed.ts'
import type { ChatRequest } from '../../protocol/chat-request.ts'
import { whileConnected } from '../chat.ts'
import { type EventSource, eventStream } from '../event-stream.ts'
import { baseUrlOf } from '../base-url.ts'
import { fenced } from '../plain-answer/markdown.ts'
import { type Audience, PlainAnswer, refuseUnfinished } from '../plain-answer/plain-answer.ts'
import { explain, Refusal } from '../refusal.ts'
import type { Call } from '../resource.ts'
import { findModel } from './models.ts'
import type { Usage } from './schemas.ts'
import { streamPlainText } from './text-stream.ts'
import { refuseChore } from './unsupported.ts'

export interface OpenAIOptions {
  service: ChatService
  devMode: boolean
}

/** One request to `/v1` whose run has started, in either of OpenAI's formats. */
export class Exchange {
  /** In seconds. */
  readonly created = Math.floor(Date.now() / 1000)
  readonly #options: OpenAIOptions
  readonly #call: Call
  readonly #feed: AnswerFeed

  private constructor(options: OpenAIOptions, call: Call, feed: AnswerFeed) {
    this.#options = options
    this.#call = call
    this.#feed = feed
  }

  static async start(options: OpenAIOptions, call: Call, request: ChatRequest): Promise<Exchange> {
    const { answers, workflows } = options.service
    await findModel(workflows, call.caller.user, request.workflow ?? '')
    refuseChore(request)
    return new Exchange(options, call, await answers.ask(call.caller, request, { hold: call.hold }))
  }

  get runId(): string {
    return this.#feed.address.runId
  }

  readonly explain = (error: unknown): Refusal => explain(error, this.#options.devMode)

  readonly usage = async (): Promise<Usage> => {
    const { usage } = await this.#options.service.chats.run(this.#call.caller, this.runId)
    const [input, output] = [usage.inputTokens ?? 0, usage.outputTokens ?? 0]
    return {
      prompt_tokens: input,
      completion_tokens: output,
      total_tokens: input + output,
      unknown_calls: usage.unknownCalls,
    }
  }

  streamed(toEvents: (texts: AsyncIterable<string>) => EventSource['next']): Response {
    const texts = streamPlainText(this.#options.service.answers, this.#feed, this.#audience)
    const source = { next: toEvents(texts), onDisconnect: this.#leave }
    return eventStream(this.#call, source, this.#headers)
  }

  async whole(toBody: (text: string, usage: Usage) => object): Promise<Response> {
    const { answers } = this.#options.service
    try {
      const read = () => answers.message(this.#feed)
      const answer = await whileConnected(this.#call.request, this.#leave, read)
      refuseUnfinished(answer.metadata)
      const body = toBody(PlainAnswer.of(answer, this.#audience), await this.usage())
      return Response.json(body, { headers: this.#headers })
    } catch (error) {
      const { status, code, message } = this.explain(error)
      throw new Refusal(status, code, message, this.#headers)
    }
  }

  readonly #leave = (): void => this.#options.service.answers.abandon(this.#feed)

  /** OpenAI's clients retry a 5xx unless told not to, which would repeat the run's side effects. */
  get #headers(): Record<string, string> {
    return { 'X-Chat-Id': this.#feed.address.chatId, 'X-Should-Retry': 'false' }
  }

  get #audience(): Audience {
    return audienceOf(this.#call, this.#feed.address.chatId)
  }
}

export function audienceOf(call: Call, id: string): Audience {
  const baseUrl = baseUrlOf(call)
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
