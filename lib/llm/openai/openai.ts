import { wrap } from '../call/wrap.ts'
import { Model } from '../model.ts'
import { type OpenAIOptions, OpenAIProvider } from './openai-provider.ts'

/** A chat model on OpenAI, on Azure or on any compatible server. */
export class OpenAI extends Model {
  constructor(given: OpenAIOptions | string = {}) {
    const options = typeof given === 'string' ? { model: given } : given
    const { maxRetries, timeout } = options
    super(wrap(new OpenAIProvider(options), { maxRetries, timeout }))
  }

  get model(): string {
    return super.metadata.model
  }
}

/** Short for `new OpenAI(...)`. */
export function openai(options?: OpenAIOptions | string): OpenAI {
  return new OpenAI(options)
}
