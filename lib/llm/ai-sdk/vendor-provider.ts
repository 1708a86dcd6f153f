import type { Attributes } from '@opentelemetry/api'
import { isFlowhostError } from '../../core/error.ts'
import { logger } from '../../core/log.ts'
import type { ModelRequest, Provider, ProviderFacts, ReplyParts } from '../call/provider.ts'
import { checkedUrl, checkKey, fromEnvironment, modelFromEnvironment } from '../environment.ts'
import { chooseModel, guessContextWindow } from '../model-catalogue.ts'
import type { Callee } from '../errors/model-error.ts'
import { patientFetch } from '../network/patient-fetch.ts'
import { aiSdkProvider } from './ai-sdk-provider.ts'
import type { Listed, Vendor } from './vendors.ts'

const aboutOptions =
  /effort|adaptive|thinking.?(level|config|budget)|thinking is not supported|include_thoughts/i

/** Claude or Gemini, as the environment sets it up. */
export class VendorProvider implements Provider {
  readonly #vendor: Vendor
  readonly #apiKey: string
  readonly #url: string
  readonly #given = modelFromEnvironment()
  #takesOptions = true
  #listed: Listed | undefined
  #loading: Promise<Provider> | undefined
  #loaded: Provider | undefined

  constructor(vendor: Vendor, apiKey: string) {
    this.#vendor = vendor
    this.#apiKey = apiKey
    this.#url = (fromEnvironment(vendor.urlVariable) ?? vendor.usualUrl).replace(/\/+$/, '')
  }

  async prepare(): Promise<void> {
    this.#loaded = await (this.#loading ??= this.#load())
  }

  facts(): ProviderFacts {
    const { model: chosen, contextWindow, callsTools } = this.#given
    const model = chosen ?? this.#listed?.id ?? this.#vendor.preference.otherwise
    const window = contextWindow ?? this.#listed?.contextWindow ?? guessContextWindow(model)
    return { model, contextWindow: window, callsTools }
  }

  callee(): Callee {
    const { keyVariable: key, urlVariable: url } = this.#vendor
    return {
      model: this.facts().model,
      origin: checkedUrl(this.#url, url).origin,
      apiKey: this.#apiKey,
      settings: { model: 'MODEL', key, url },
    }
  }

  attributes(): Attributes {
    return this.#loaded?.attributes?.() ?? {}
  }

  patience(): number {
    return 300_000
  }

  async send(request: ModelRequest): Promise<ReplyParts> {
    const { model } = this.facts()
    const providerOptions = this.#takesOptions
      ? this.#vendor.providerOptions(model, this.#given.effort)
      : undefined
    const additionalChatOptions = { providerOptions, ...request.additionalChatOptions }
    try {
      return await this.#loaded!.send({ ...request, additionalChatOptions })
    } catch (error) {
      const isRefused = isFlowhostError(error, 'model_rejected_request')
      if (providerOptions && isRefused && aboutOptions.test(error.message)) {
        if (this.#takesOptions)
          logger().warn(`"${model}" is asked without settings for its reasoning. ${error.message}`)
        this.#takesOptions = false
        return this.send(request)
      }
      // The model has been retired, and the next call chooses again.
      if (isFlowhostError(error, 'model_not_found')) this.#loading = undefined
      throw error
    }
  }

  async #load(): Promise<Provider> {
    const { version, keyVariable, urlVariable, preference } = this.#vendor
    checkedUrl(this.#url, urlVariable)
    checkKey(this.#apiKey, keyVariable)
    const baseURL = /\/v\d\w*$/.test(this.#url) ? this.#url : `${this.#url}/${version}`
    const offered = await this.#list(baseURL)
    const names = offered.map(({ id }) => id)
    const name = this.#given.model ?? chooseModel(names, preference)
    this.#listed = offered.find(({ id }) => id === name)
    const options = { apiKey: this.#apiKey, baseURL, fetch: patientFetch }
    return aiSdkProvider(await this.#vendor.load(options, this.facts().model), this.callee())
  }

  async #list(baseURL: string): Promise<Listed[]> {
    const { listPath, listing, headers } = this.#vendor
    try {
      const options = { headers: headers(this.#apiKey), signal: AbortSignal.timeout(10_000) }
      return listing.parse(await (await fetch(baseURL + listPath, options)).json())
    } catch {
      // If this is a fault, the chat request that follows meets it too, and names it.
      return []
    }
  }
}
