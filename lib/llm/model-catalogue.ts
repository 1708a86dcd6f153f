/** The most tokens that a prompt may have, which for OpenAI is less than the whole window. */
const windows: [name: RegExp, tokens: number][] = [
  [/^gpt-3\.5/, 16_385],
  [/^gpt-4(-0\d+)?$/, 8192],
  [/^gpt-4\.1/, 1_000_000],
  [/^gpt-(5\.[6-9]|[6-9])/, 922_000],
  [/^gpt-5(?!.*chat)/, 272_000],
  [/claude-(sonnet|opus|fable)-[5-9]/, 1_000_000],
  [/^o\d|claude/, 200_000],
  [/gemini/, 1_000_000],
]

/** A guess that is too high corrects itself at the first context-length error. */
export function guessContextWindow(model: string): number {
  const name = model.slice(model.lastIndexOf('/') + 1)
  return windows.find(([pattern]) => pattern.test(name))?.[1] ?? 128_000
}

/** Families of models, best suited first. Names come and go, but a family outlives its members. */
export interface Preference {
  families: RegExp[]
  /** For when the provider will not list its models. */
  otherwise: string
}

export const preferences = {
  openai: {
    families: [
      /^gpt-[\d.]+-luna$/,
      /^gpt-[\d.]+-terra$/,
      /^gpt-[\d.]+-sol$/,
      /^gpt-[5-9][\d.]*-mini$/,
      /^gpt-[5-9][\d.]*(-astra)?$/,
      /^gpt-[\d.o]+-mini$/,
      /^gpt-[\d.o]+(-[a-z]+)?$/,
    ],
    otherwise: 'gpt-6-luna',
  },
  anthropic: {
    families: [/^claude-sonnet-/, /^claude-haiku-/, /^claude-opus-/],
    otherwise: 'claude-sonnet-5-5',
  },
  gemini: {
    families: [/^gemini-[\d.]+-flash$/, /^gemini-flash-latest$/, /^gemini-[\d.]+-[a-z]+$/],
    otherwise: 'gemini-flash-latest',
  },
} satisfies Record<string, Preference>

const notForChat =
  /embed|rerank|whisper|tts|minilm|bge-|image|audio|realtime|transcribe|moderation|dall-e|-live/i

/** The newest model of the first family that is on offer, or else the first chat model. */
export function chooseModel(offered: string[], { families }: Preference): string | undefined {
  const names = offered.filter((name) => !notForChat.test(name))
  const newestFirst = names.toSorted((a, b) => versionOf(b) - versionOf(a))
  for (const family of families) {
    const found = newestFirst.find((name) => family.test(name.slice(name.lastIndexOf('/') + 1)))
    if (found) return found
  }
  return names[0]
}

/** 6.1 is written `6.1` or `6-1`. A longer number after the first is a date. */
function versionOf(name: string): number {
  const [, major = 0, minor = 0] = /-(\d+)(?:[.-](\d\d?)\b)?/.exec(name) ?? []
  return Number(major) * 100 + Number(minor)
}
