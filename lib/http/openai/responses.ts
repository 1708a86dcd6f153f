import type { Chats } from '../../chat/conversations/chats.ts'
import { isFlowhostError } from '../../core/error.ts'
import { PlainAnswer } from '../plain-answer/plain-answer.ts'
import { readConversation } from '../read-conversation.ts'
import type { Call, Routes } from '../resource.ts'
import { ParameterRefusal } from './error.ts'
import { audienceOf, Exchange, type OpenAIOptions } from './exchange.ts'
import { type Recall, responseRequestSchema, toChatRequest } from './response-input.ts'
import { ResponseOutput } from './response-output.ts'

export function responseRoutes(options: OpenAIOptions): Routes {
  const { chats, uploads } = options.service
  return {
    '/v1/responses': {
      async POST(call) {
        const body = await readConversation(call, responseRequestSchema, uploads)
        const request = await toChatRequest(body, recallFor(chats, call))
        const exchange = await Exchange.start(options, call, request)
        const output = new ResponseOutput(exchange, body.model)
        return body.stream
          ? exchange.streamed((texts) => output.events(texts))
          : exchange.whole((text, usage) => output.completed(text, usage))
      },
    },
  }
}

/** A response and its message are both named after their run, whose answer is stored in its chat. */
function recallFor(chats: Chats, call: Call): Recall {
  return async (id, field) => {
    const [, runId = ''] = /^(?:resp|msg)_([\w-]+)$/.exec(id) ?? []
    const { chatId, messages } = await chats
      .answerOf(call.caller, runId, call.hold, { alone: field === 'input' })
      .catch((error: unknown) => {
        if (!isFlowhostError(error, 'not_found')) throw error
        const message = `You have no response or message with the id ${JSON.stringify(id.slice(0, 100))}.`
        throw new ParameterRefusal(404, 'not_found', field, message)
      })
    return messages.map(({ id, ...message }) => {
      if (message.role !== 'assistant') return message
      const text = PlainAnswer.of({ id, ...message }, audienceOf(call, chatId))
      return { role: 'assistant', parts: [{ type: 'text', text }] }
    })
  }
}
