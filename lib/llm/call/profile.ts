import type { Advice } from '../errors/model-error.ts'
import type { ModelSettings } from '../types.ts'
import type { Provider, ProviderFacts } from './provider.ts'

/** What is known of a model: from its user, from its provider, and from earlier calls. */
export class Profile {
  readonly provider: Provider
  readonly settings: ModelSettings
  #opensInThought: boolean | undefined
  #statedWindow = Infinity
  readonly #lacks = new Set<Advice['lacks']>()

  constructor(provider: Provider, settings: ModelSettings) {
    this.provider = provider
    this.settings = settings
  }

  get facts(): ProviderFacts {
    const facts = this.provider.facts()
    const { contextWindow: window, callsTools = facts.callsTools } = this.settings
    return {
      ...facts,
      contextWindow: Math.min(
        window && window > 0 ? window : facts.contextWindow,
        this.#statedWindow,
      ),
      callsTools: this.#lacks.has('tools') ? false : callsTools,
      seesImages: this.#lacks.has('images') ? false : facts.seesImages,
    }
  }

  /** Its template writes `<think>` for it, so its replies hold only the closing tag. */
  get opensInThought(): boolean {
    return this.#opensInThought ?? /deepseek-r1|qwq|-thinking/i.test(this.provider.facts().model)
  }

  set opensInThought(seen: boolean) {
    this.#opensInThought = seen
  }

  learn({ contextWindow = Infinity, lacks }: Advice): void {
    this.#statedWindow = Math.min(this.#statedWindow, contextWindow)
    this.#lacks.add(lacks)
  }
}
