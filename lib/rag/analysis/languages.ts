import { type LanguageData, languagesByScript } from './language-data.ts'

/** The share of a passage's words that must point to a language before it is believed. */
const leastEvidence = 0.1

export interface Language extends Omit<LanguageData, 'stopWords' | 'letters'> {
  isStopWord(word: string): boolean
}

/** The languages that share an alphabet, and a way to tell them apart. */
export class Script {
  readonly name: string
  readonly languages: readonly Language[]
  readonly #data: readonly LanguageData[]
  readonly #pattern: RegExp
  /** For each stop word, the positions of the languages that have it. */
  readonly #stopWords = new Map<string, number[]>()

  constructor(name: string, data: readonly LanguageData[]) {
    this.name = name
    this.#data = data
    this.#pattern = new RegExp(String.raw`^[\p{sc=${name}}\p{M}]+$`, 'u')
    this.languages = data.map(({ stopWords, ...language }, position) => {
      const words = new Set(stopWords)
      for (const word of words) {
        this.#stopWords.set(word, [...(this.#stopWords.get(word) ?? []), position])
      }
      return { ...language, isStopWord: (word) => words.has(word) }
    })
  }

  writes(word: string): boolean {
    return this.#pattern.test(word)
  }

  /** The one language that a passage is indexed in, if it shows any. */
  languageOf(words: readonly string[]): Language | undefined {
    const votes = this.#votes(words)
    const most = Math.max(...votes)
    return most >= words.length * leastEvidence ? this.languages[votes.indexOf(most)] : undefined
  }

  /** The languages that a few words might be in. One word rules none out: "war" is German too. */
  possibleLanguagesOf(words: readonly string[]): Language[] {
    const votes = this.#votes(words)
    const most = Math.max(...votes)
    return this.languages.filter((_, position) => votes[position]! >= most - 1)
  }

  #votes(words: readonly string[]): number[] {
    const votes = this.languages.map(() => 0)
    for (const word of words) {
      // A lone Latin letter is as often an initial, a unit or a variable.
      if (/^[a-z]$/.test(word)) continue
      const holders = this.#stopWords.get(word)
      if (holders) for (const position of holders) votes[position]!++
      else if (/[^a-z]/.test(word)) {
        this.#data.forEach(({ letters }, position) => letters?.test(word) && votes[position]!++)
      }
    }
    return votes
  }
}

const scripts = Object.entries(languagesByScript).map(([name, data]) => new Script(name, data))

/** Undefined for numbers, codes, and scripts that have no stemmer. */
export function scriptOf(word: string): Script | undefined {
  return scripts.find((script) => script.writes(word))
}

/** A stop word of its script's first language. Those of another may be real words in that one. */
export function isFiller(word: string): boolean {
  return scriptOf(word)?.languages[0]?.isStopWord(word) ?? false
}
