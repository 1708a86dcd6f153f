import { withScope } from '../lib/core/scope.ts'
import type { SpanRecord } from '../lib/core/span.ts'
import type {
  ChatMessage,
  ChatParams,
  ChatResponseChunk,
  LLM,
  ModelNews,
} from '../lib/llm/index.ts'

/** Reads a whole stream as a careful caller does. The request is "Hi" unless another is given. */
export async function streamed(llm: LLM, params: Partial<ChatParams> = {}) {
  const messages: ChatMessage[] = [{ role: 'user', content: 'Hi' }]
  const chunks: ChatResponseChunk[] = []
  let text = ''
  for await (const chunk of await llm.chat({ messages, ...params, stream: true })) {
    chunks.push(chunk)
    text = (chunk.retract ? '' : text) + chunk.delta
  }
  const last = chunks.at(-1)!
  const message: ChatMessage = { role: 'assistant', content: text, options: last.options }
  return { text, chunks, last, message }
}

/** Runs `action`, and collects what its model calls tell their scope. */
export async function heard<Result>(action: () => Promise<Result>) {
  const news: ModelNews[] = []
  const spans: SpanRecord[] = []
  const result = await withScope(
    {
      onModelNews: (each) => news.push(each),
      onSpan: (span) => span.kind === 'model' && spans.push(span),
    },
    action,
  )
  const reasoning = news.map((each) => (each.kind === 'reasoning' ? each.delta : '')).join('')
  const notices = news.flatMap((each) => (each.kind === 'notice' ? [each.text] : []))
  return { result, news, spans, reasoning, notices }
}
