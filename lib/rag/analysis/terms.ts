import { type Language, type Script, scriptOf } from './languages.ts'
import { bigramsOf, charactersOf, dictionaryWordsOf, fold, type Run } from './words.ts'

// A query keeps asking for the terms of earlier analyses, so that an index stays searchable before
// and during its upgrade. Add kinds of terms, but never change how an existing kind is spelled.

/** One searchable feature of a text, and how much a match on it is worth. */
export interface Term {
  text: string
  weight: number
}

export type Add = (text: string, weight: number) => void

export function textsOf(runs: readonly Run[]): string[] {
  return runs.map((run) => run.text)
}

export function wordsByScript(runs: Run[]): Map<Script | undefined, Run[]> {
  const groups = new Map<Script | undefined, Run[]>()
  for (const run of runs) {
    if (run.kind !== 'word') continue
    const script = scriptOf(run.text)
    if (!groups.get(script)?.push(run)) groups.set(script, [run])
  }
  return groups
}

/** Neighbouring stems, looking past stop words. */
export function phrasesOf(words: Run[], language: Language): string[] {
  const meaningful = textsOf(words).filter((word) => !language.isStopWord(word))
  return bigramsOf(meaningful.map((word) => `${stemOf(word, language)} `))
}

export function partsOf({ kind, text }: Run): { units: string[]; pairs: string[] } {
  const characters = charactersOf(text)
  return {
    units: kind === 'ideographs' ? characters : dictionaryWordsOf(text),
    pairs: bigramsOf(characters),
  }
}

const knownStems = new Map<string, string>()

export function stemOf(word: string, language: Language): string {
  const key = `${language.name}:${word}`
  let stem = knownStems.get(key)
  if (stem === undefined) {
    if (knownStems.size >= 100_000) knownStems.clear()
    stem = `${language.name}:${fold(language.stem(word) || word)}`
    knownStems.set(key, stem)
  }
  return stem
}

export function bareStemOf(word: string, language: Language): string {
  return stemOf(word, language).slice(language.name.length + 1)
}
