import type { ModelCore } from '../model.ts'
import type { ModelSettings } from '../types.ts'
import { ModelCall } from './model-call.ts'
import { Profile } from './profile.ts'
import type { Provider } from './provider.ts'

/** Puts a provider on the one path that every model call takes. */
export function wrap(provider: Provider, settings: ModelSettings = {}): ModelCore {
  const profile = new Profile(provider, settings)
  let learning: Promise<void> | undefined
  return {
    learn: async () => (learning ??= provider.prepare?.()),
    metadata() {
      const { model, contextWindow, callsTools } = profile.facts
      return { model, contextWindow, ...(callsTools !== undefined && { callsTools }) }
    },
    async chat(params) {
      const call = await ModelCall.begin(profile, params)
      return params.stream ? call.stream() : call.whole()
    },
  }
}
