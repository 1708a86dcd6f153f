import type { EventSource } from '../event-stream.ts'
import type { Exchange } from './exchange.ts'
import type { ResponseObject, Usage } from './schemas.ts'

type Message = ResponseObject['output'][number]

/** Writes one response, whose output is always one message with one text. */
export class ResponseOutput {
  readonly #exchange: Exchange
  readonly #model: string

  constructor(exchange: Exchange, model: string) {
    this.#exchange = exchange
    this.#model = model
  }

  completed(text: string, usage: Usage): ResponseObject {
    return this.#response('completed', {
      output: [this.#message('completed', [textPart(text)])],
      usage: {
        input_tokens: usage.prompt_tokens,
        input_tokens_details: { cached_tokens: 0 },
        output_tokens: usage.completion_tokens,
        output_tokens_details: { reasoning_tokens: 0 },
        total_tokens: usage.total_tokens,
        unknown_calls: usage.unknown_calls,
      },
    })
  }

  events(texts: AsyncIterable<string>): EventSource['next'] {
    const events = this.#eventsOf(texts)
    let count = 0
    return async () => {
      const { done, value } = await events.next()
      if (done) return { text: '', done }
      const data = JSON.stringify({ ...value, sequence_number: count++ })
      return { text: `event: ${value.type}\ndata: ${data}\n\n`, done: false }
    }
  }

  async *#eventsOf(
    texts: AsyncIterable<string>,
  ): AsyncGenerator<{ type: string; [field: string]: unknown }> {
    const item = this.#message('in_progress', [])
    const place = { item_id: item.id, output_index: 0, content_index: 0 }
    let text = ''
    try {
      yield { type: 'response.created', response: this.#response('in_progress') }
      yield { type: 'response.in_progress', response: this.#response('in_progress') }
      yield { type: 'response.output_item.added', output_index: 0, item }
      yield { type: 'response.content_part.added', ...place, part: textPart('') }
      for await (const delta of texts) {
        text += delta
        if (delta) yield { type: 'response.output_text.delta', ...place, delta, logprobs: [] }
      }
      const response = this.completed(text, await this.#exchange.usage())
      yield { type: 'response.output_text.done', ...place, text, logprobs: [] }
      yield { type: 'response.content_part.done', ...place, part: textPart(text) }
      yield { type: 'response.output_item.done', output_index: 0, item: response.output[0] }
      yield { type: 'response.completed', response }
    } catch (cause) {
      const { code, message } = this.#exchange.explain(cause)
      // OpenAI documents these fields on the event, and sends them under `error`, where clients look.
      const fields = { code, message, param: null }
      yield { type: 'error', ...fields, error: { type: 'server_error', ...fields } }
      yield {
        type: 'response.failed',
        response: this.#response('failed', { error: { code, message } }),
      }
    }
  }

  #response(status: ResponseObject['status'], more?: Partial<ResponseObject>): ResponseObject {
    return {
      id: `resp_${this.#exchange.runId}`,
      object: 'response',
      created_at: this.#exchange.created,
      status,
      model: this.#model,
      output: [],
      error: null,
      incomplete_details: null,
      parallel_tool_calls: false,
      tool_choice: 'none',
      tools: [],
      ...more,
    }
  }

  #message(status: Message['status'], content: Message['content']): Message {
    return {
      id: `msg_${this.#exchange.runId}`,
      type: 'message',
      role: 'assistant',
      status,
      content,
    }
  }
}

function textPart(text: string): Message['content'][number] {
  return { type: 'output_text', text, annotations: [] }
}
