import { z } from 'zod'
import type { ModelServer } from './openai/model-server.ts'

export const defaultModel = 'gpt-4.1-mini'

const windows: [name: RegExp, tokens: number][] = [
  [/^gpt-3\.5/, 16_385],
  [/^gpt-4(-0\d+)?$/, 8192],
  [/^gpt-4\.1/, 1_000_000],
  [/^gpt-5(?!.*chat)/, 272_000],
  [/^o\d|claude/, 200_000],
  [/gemini/, 1_000_000],
]

/** A guess that is too high corrects itself at the first context-length error. */
export function guessContextWindow(model: string): number {
  return windows.find(([name]) => name.test(model))?.[1] ?? 128_000
}

const listing = z.object({ data: z.array(z.object({ id: z.string() })) })
const notForChat = /embed|rerank|whisper|tts|minilm|bge-/i

/** The chat model that a server offers, or nothing if it will not say. */
export async function discoverModel(server: ModelServer): Promise<string | undefined> {
  try {
    const body = await server.open({
      model: defaultModel,
      variable: 'MODEL',
      timeout: 10_000,
      // Several runs may be waiting for this answer, so none of them can cancel it.
      signal: undefined,
      send: (client, options) => client.models.list(options),
    })
    const names = listing.parse(await body.json()).data.map(({ id }) => id)
    return (
      names.find((name) => name.endsWith(defaultModel)) ??
      names.find((name) => !notForChat.test(name))
    )
  } catch {
    // The chat request that follows meets the same fault, and names it.
    return undefined
  }
}
