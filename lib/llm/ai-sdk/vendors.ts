import { z } from 'zod'
import { type Preference, preferences } from '../model-catalogue.ts'
import type { AiSdkLanguageModel } from '../types.ts'

export interface Listed {
  id: string
  contextWindow?: number
}

/** A provider whose key alone gives a chat model. Its package loads on first use. */
export interface Vendor {
  keyVariable: string
  urlVariable: string
  usualUrl: string
  /** Added to a base URL that has no version, as the vendor's own client expects one without. */
  version: string
  preference: Preference
  headers(apiKey: string): Record<string, string>
  listPath: string
  listing: z.ZodType<Listed[]>
  load(
    options: { apiKey: string; baseURL: string; fetch: typeof fetch },
    model: string,
  ): Promise<AiSdkLanguageModel>
  /** Asks for the reasoning to be shown, and sets its effort. */
  providerOptions(model: string, effort: string | undefined): object
}

const tokens = z.number().nullish()

const anthropic: Vendor = {
  keyVariable: 'ANTHROPIC_API_KEY',
  urlVariable: 'ANTHROPIC_BASE_URL',
  usualUrl: 'https://api.anthropic.com',
  version: 'v1',
  preference: preferences.anthropic,
  headers: (apiKey) => ({ 'x-api-key': apiKey, 'anthropic-version': '2023-06-01' }),
  listPath: '/models?limit=1000',
  listing: z
    .object({ data: z.array(z.object({ id: z.string(), max_input_tokens: tokens })) })
    .transform(({ data }) =>
      data.map(({ id, max_input_tokens }) => ({
        id,
        contextWindow: max_input_tokens || undefined,
      })),
    ),
  load: async (options, model) =>
    (await import('@ai-sdk/anthropic')).createAnthropic(options)(model),
  providerOptions(model, effort) {
    // Claude thinks by default from version 5 on, but shows nothing of it unless it is asked to.
    const thinks = /^claude-[a-z]+-[5-9]/.test(model)
    const thinking =
      effort === 'none' ? { type: 'disabled' } : { type: 'adaptive', display: 'summarized' }
    const level = effort === 'none' || effort === 'minimal' ? 'low' : effort
    return { anthropic: { thinking: thinks ? thinking : undefined, effort: level } }
  },
}

const geminiLevels: Record<string, string> = { none: 'low', xhigh: 'high', max: 'high' }

const gemini: Vendor = {
  keyVariable: 'GEMINI_API_KEY',
  urlVariable: 'GOOGLE_GEMINI_BASE_URL',
  usualUrl: 'https://generativelanguage.googleapis.com',
  version: 'v1beta',
  preference: preferences.gemini,
  headers: (apiKey) => ({ 'x-goog-api-key': apiKey }),
  listPath: '/models?pageSize=1000',
  listing: z
    .object({ models: z.array(z.object({ name: z.string(), inputTokenLimit: tokens })) })
    .transform(({ models }) =>
      models.map(({ name, inputTokenLimit }) => ({
        id: name.replace(/^models\//, ''),
        contextWindow: inputTokenLimit || undefined,
      })),
    ),
  load: async (options, model) =>
    (await import('@ai-sdk/google')).createGoogleGenerativeAI(options)(model),
  providerOptions(model, effort) {
    if (!model.startsWith('gemini-')) return {}
    const thinkingLevel = effort && (geminiLevels[effort] ?? effort)
    return { google: { thinkingConfig: { includeThoughts: true, thinkingLevel } } }
  },
}

/** In the order in which their keys count. */
export const vendors = [anthropic, gemini]
