import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js'
import type {
  CallToolResult,
  ServerNotification,
  ServerRequest,
} from '@modelcontextprotocol/sdk/types.js'
import { z } from 'zod'
import type { ChatService } from '../../chat/chat-service.ts'
import { FlowhostError } from '../../core/error.ts'
import { chatIdSchema, type IncomingMessage } from '../../protocol/chat-request.ts'
import type { UIMessage } from '../../protocol/message.ts'
import { baseUrlOf } from '../base-url.ts'
import { fenced } from '../plain-answer/markdown.ts'
import { PlainAnswer, refuseUnfinished } from '../plain-answer/plain-answer.ts'
import { explain } from '../refusal.ts'
import type { Call } from '../resource.ts'
import { callKey, type RunningCalls } from './running-calls.ts'

export interface McpOptions {
  service: ChatService
  devMode: boolean
}

/** All that one HTTP request to `/mcp` has to work with. */
export interface McpExchange extends McpOptions {
  call: Call
  running: RunningCalls
}

export const inputSchema = z.object({
  message: z.string().describe('The question or request, in plain words'),
  // A plain string here, since some models refuse a schema whose pattern looks ahead.
  chatId: z
    .string()
    .refine((id) => chatIdSchema.safeParse(id).success, 'Use the chatId of an earlier result')
    .optional()
    .describe('From an earlier result, to continue that conversation'),
  response: z
    .unknown()
    .optional()
    .describe("The person's answer to the question that the chat is waiting on. Needs chatId."),
})

export const outputSchema = z.object({
  text: z.string().describe('The answer, in Markdown'),
  chatId: z.string(),
  status: z
    .enum(['completed', 'waiting'])
    .describe(
      '"waiting" until a person answers, or a time or an event comes. The text says which.',
    ),
})

type Input = z.infer<typeof inputSchema>
type Extra = RequestHandlerExtra<ServerRequest, ServerNotification>

/** Never rejects: the SDK would show the client the message of any error. */
export async function callWorkflow(
  exchange: McpExchange,
  workflow: string,
  input: Input,
  extra: Extra,
): Promise<CallToolResult> {
  const { call, running, service, devMode } = exchange
  const { caller, limits } = call
  const key = callKey(call, extra.requestId)
  const progress = reportProgress(extra, limits.heartbeatMs)
  try {
    return await running.track(key, async (cancelled) => {
      const message = toMessage(input)
      const id = input.chatId ?? (await running.newChatId(caller, key))
      const feed = await service.answers.ask(caller, { id, workflow, message }, { hold: call.hold })
      const leave = (): void => service.answers.abandon(feed)
      for (const signal of [cancelled, extra.signal]) {
        if (signal.aborted) leave()
        else signal.addEventListener('abort', leave)
      }
      return toResult(await service.answers.message(feed), id, baseUrlOf(call))
    })
  } catch (error) {
    return { isError: true, content: [{ type: 'text', text: explain(error, devMode).message }] }
  } finally {
    clearInterval(progress)
  }
}

/** Clients give up on a silent call, most after a minute. */
function reportProgress(extra: Extra, everyMs: number): NodeJS.Timeout | undefined {
  const progressToken = extra._meta?.progressToken
  if (progressToken === undefined) return undefined
  let progress = 0
  return setInterval(() => {
    const params = { progressToken, progress: ++progress }
    extra.sendNotification({ method: 'notifications/progress', params }).catch(() => {})
  }, everyMs)
}

function toMessage({ message, chatId, response }: Input): IncomingMessage {
  const text = { type: 'text', text: message }
  // Models fill in null for what they mean to leave out.
  if (response === undefined || response === null) return { role: 'user', parts: [text] }
  if (!chatId) throw new FlowhostError('invalid_request', 'Send "chatId" along with "response".')
  return { role: 'user', parts: [text, { type: 'data-human_response', data: response }] }
}

function toResult(answer: UIMessage, chatId: string, baseUrl: string): CallToolResult {
  refuseUnfinished(answer.metadata)
  const adviseReply = (response: unknown): string => {
    const input = { chatId, message: '<what the person said>', response }
    return `Ask the person, and then call this tool again with their answer:\n\n${fenced(JSON.stringify(input), 'json')}`
  }
  const text = PlainAnswer.of(answer, { baseUrl, adviseReply })
  const status = answer.metadata?.status === 'waiting' ? 'waiting' : 'completed'
  return {
    content: [
      { type: 'text', text },
      { type: 'text', text: JSON.stringify({ chatId, status }) },
    ],
    structuredContent: { text, chatId, status } satisfies z.infer<typeof outputSchema>,
  }
}
