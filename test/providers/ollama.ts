import { askedIn, type ChatBody, completion, textOf } from './chat-completions.ts'
import { type Protocol, type Received, Refusal } from './stand-in.ts'

const name = 'small:latest'

/** Ollama with one model, not yet loaded. It cuts a prompt that is too long, and says nothing. */
export function ollama({ window = 4096, capabilities = ['completion', 'tools'] } = {}): Protocol {
  let isLoaded = false
  return {
    environment: (origin) => ({ OPENAI_BASE_URL: `${origin}/v1` }),

    handle({ path, body }: Received<ChatBody>, answer) {
      if (path === '/v1/models') return { json: { data: [{ id: name, owned_by: 'library' }] } }
      if (path === '/api/ps') {
        return { json: { models: isLoaded ? [{ name, model: name, context_length: window }] : [] } }
      }
      if (!body) throw new Refusal('404 page not found', 404)
      if (![name, 'small'].includes(body.model))
        throw new Refusal(`model '${body.model}' not found`, 404)
      if (path === '/api/show') {
        return { json: { capabilities, model_info: { 'llama.context_length': 131_072 } } }
      }
      isLoaded = true
      if (path === '/api/generate')
        return { json: { model: name, done: true, done_reason: 'load' } }
      if (body.tools && !capabilities.includes('tools')) {
        throw new Refusal(`registry.ollama.ai/library/${name} does not support tools`)
      }
      const tokens = Math.ceil(body.messages.map(textOf).join('').length / 4)
      return completion(body, answer(askedIn(body)), Math.min(tokens, window))
    },

    errorBody: ({ message }) => ({
      error: { message, type: 'api_error', param: null, code: null },
    }),
  }
}
