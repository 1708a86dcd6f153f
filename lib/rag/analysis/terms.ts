import { type Language, type Script, scriptOf } from './languages.ts'
import { bigramsOf, charactersOf, dictionaryWordsOf, fold, type Run, runsOf } from './words.ts'

/**
 * A word counts twice: as written, which matches in any language, and as a stem marked with its
 * language, which matches other forms of it. The mark keeps the Spanish stem of "rates" from
 * finding English rats. Scripts without spaces count as pairs of characters and as smaller units.
 */
const share = { written: 0.3, stem: 0.7, unit: 0.3, pair: 0.7 }

/** Two words that follow each other in both query and passage earn a little more. */
const phraseWeight = 0.15

/** Stop words stay in the index, or those of one language would look rare in every other. */
const stopWordWeight = 0.25

/** For stems in languages that a query's own stop words speak against. */
const unlikelyLanguageWeight = 0.3

/** One searchable feature of a text, and how much a match on it is worth. */
export interface Term {
  text: string
  weight: number
}

export interface Passage {
  /** One entry for each occurrence. */
  terms: Term[]
  /** In words, without stop words. */
  length: number
}

/** A passage is long enough to show its language, so each of its words gets one stem. */
export function passageTerms(text: string): Passage {
  const runs = runsOf(text)
  const terms: Term[] = []
  let length = 0
  for (const [script, words] of wordsByScript(runs)) {
    const language = script?.languageOf(words)
    for (const word of words) {
      const isStopWord = language?.isStopWord(word)
      const weight = isStopWord ? stopWordWeight : 1
      terms.push({ text: fold(word), weight: language ? weight * share.written : 1 })
      if (language) terms.push({ text: stemOf(word, language), weight: weight * share.stem })
      if (!isStopWord) length++
    }
    if (!language) continue
    for (const text of phrasesOf(words, language)) terms.push({ text, weight: phraseWeight })
  }
  for (const run of runs) {
    if (run.kind === 'word') continue
    const { units, pairs } = partsOf(run)
    for (const text of units) terms.push({ text, weight: share.unit })
    for (const text of pairs) terms.push({ text, weight: share.pair })
    length += units.length
  }
  return { terms, length }
}

/** A query is too short to show its language, so its words are stemmed in all of them. */
export function queryTerms(text: string): Term[] {
  const runs = runsOf(text)
  const terms: Term[] = []
  for (const [script, words] of wordsByScript(withoutFillers(runs, text))) {
    const possible = script?.possibleLanguagesOf(wordsIn(runs, script))
    for (const word of words) {
      terms.push({ text: fold(word), weight: 1 })
      for (const language of script?.languages ?? []) {
        const weight = possible?.includes(language) ? 1 : unlikelyLanguageWeight
        terms.push({ text: stemOf(word, language), weight })
      }
    }
    for (const language of possible ?? []) {
      for (const text of phrasesOf(words, language)) terms.push({ text, weight: 1 })
    }
  }
  for (const run of runs) {
    if (run.kind === 'word') continue
    const { units, pairs } = partsOf(run)
    for (const text of [...units, ...pairs]) terms.push({ text, weight: 1 })
  }
  return terms
}

/**
 * Drops a query's stop words, so that "what is a quokka" finds nothing rather than everything.
 * Only those of a script's first language go, since another's may be real words in this one.
 * Capitals are kept ("IT", "WHO"), and so is a query that has nothing else.
 */
function withoutFillers(runs: Run[], query: string): Run[] {
  const capitals = /\p{Ll}/u.test(query) ? query.match(/\p{Lu}{2,}/gu) : undefined
  const kept = new Set(capitals?.map((word) => word.toLowerCase()))
  const rest = runs.filter(
    ({ text }) => kept.has(text) || !scriptOf(text)?.languages[0]?.isStopWord(text),
  )
  return rest.length > 0 ? rest : runs
}

function wordsIn(runs: Run[], script: Script): string[] {
  return runs.map((run) => run.text).filter((word) => script.writes(word))
}

function wordsByScript(runs: Run[]): Map<Script | undefined, string[]> {
  const groups = new Map<Script | undefined, string[]>()
  for (const { kind, text } of runs) {
    if (kind !== 'word') continue
    const script = scriptOf(text)
    const words = groups.get(script)
    if (words) words.push(text)
    else groups.set(script, [text])
  }
  return groups
}

/** Neighbouring stems, looking past stop words. */
function phrasesOf(words: string[], language: Language): string[] {
  const meaningful = words.filter((word) => !language.isStopWord(word))
  return bigramsOf(meaningful.map((word) => `${stemOf(word, language)} `))
}

function partsOf({ kind, text }: Run): { units: string[]; pairs: string[] } {
  const characters = charactersOf(text)
  return {
    units: kind === 'ideographs' ? characters : dictionaryWordsOf(text),
    pairs: bigramsOf(characters),
  }
}

const knownStems = new Map<string, string>()

function stemOf(word: string, language: Language): string {
  const key = `${language.name}:${word}`
  let stem = knownStems.get(key)
  if (stem === undefined) {
    if (knownStems.size >= 100_000) knownStems.clear()
    stem = `${language.name}:${fold(language.stem(word) || word)}`
    knownStems.set(key, stem)
  }
  return stem
}
