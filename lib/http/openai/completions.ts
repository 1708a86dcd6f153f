import { readConversation } from '../read-conversation.ts'
import type { Routes } from '../resource.ts'
import { completionEvents } from './chunk-stream.ts'
import { completionRequestSchema, toChatRequest } from './completion-input.ts'
import { Exchange, type OpenAIOptions } from './exchange.ts'
import type { Completion, CompletionHead, Usage } from './schemas.ts'

export function completionRoutes(options: OpenAIOptions): Routes {
  return {
    '/v1/chat/completions': {
      async POST(call) {
        const body = await readConversation(call, completionRequestSchema, options.service.uploads)
        const exchange = await Exchange.start(options, call, toChatRequest(body))
        const { runId, created, explain } = exchange
        const head = { id: `chatcmpl-${runId}`, created, model: body.model }
        if (!body.stream) return exchange.whole((text, usage) => toCompletion(head, text, usage))
        const usage = body.stream_options?.include_usage ? exchange.usage : undefined
        return exchange.streamed((texts) => completionEvents(texts, { head, usage, explain }))
      },
    },
  }
}

function toCompletion(head: CompletionHead, content: string, usage: Usage): Completion {
  const message = { role: 'assistant', content, refusal: null } as const
  const choices: Completion['choices'] = [
    { index: 0, message, logprobs: null, finish_reason: 'stop' },
  ]
  return { ...head, object: 'chat.completion', choices, usage }
}
