import { joinedFormsOf } from './codes.ts'
import { partsOfWord, splitting } from './compounds.ts'
import { isFiller, type Language, scriptOf } from './languages.ts'
import { otherGermanSpelling, withoutHebrewPrefixes } from './spellings.ts'
import {
  type Add,
  bareStemOf,
  partsOf,
  phrasesOf,
  stemOf,
  type Term,
  textsOf,
  wordsByScript,
} from './terms.ts'
import { fold, type Run, runsOf } from './words.ts'

/** For stems in languages that a query's own stop words speak against. */
const unlikelyLanguageWeight = 0.3

const otherSpellingWeight = 0.5

/** A whole code must outweigh another that shares all its parts but one. */
const wholeCodeWeight = (form: string, parts: number): number =>
  parts > 2 && /\d/.test(form) ? parts + 1 : 2.5

/** A query is too short to show its language, so its words are stemmed in all of them. */
export function queryTerms(text: string): Term[] {
  const runs = runsOf(text)
  const terms: Term[] = []
  const add: Add = (text, weight) => void terms.push({ text, weight })
  // Someone who types no accent at all does not mean the words that have none.
  const typesAccents = runs.some(({ text, exact }) => fold(text) !== exact)
  for (const [script, words] of wordsByScript(withoutFillers(runs, text))) {
    const possible = script?.possibleLanguagesOf(
      textsOf(runs).filter((word) => script.writes(word)),
    )
    for (const { text: word, exact } of words) {
      add(fold(word), 1)
      if (typesAccents) add(`=${exact}`, 1)
      for (const language of script?.languages ?? []) {
        add(stemOf(word, language), possible?.includes(language) ? 1 : unlikelyLanguageWeight)
      }
      if (script?.name === 'Latin') addQueryCompound(word, possible ?? [], add)
      addOtherSpellings(word, possible ?? [], add)
    }
    for (const language of possible ?? []) {
      for (const text of phrasesOf(words, language)) add(text, 1)
    }
  }
  for (const { form, parts } of joinedFormsOf(runs)) {
    add(form, parts > 0 ? wholeCodeWeight(form, parts) : 1)
    const language = scriptOf(form)?.languages[0]
    if (language) add(stemOf(form, language), 1)
  }
  for (const run of runs) {
    if (run.kind === 'word') continue
    const { units, pairs } = partsOf(run)
    for (const text of [...units, ...pairs]) add(text, 1)
  }
  return terms
}

function addOtherSpellings(word: string, possible: readonly Language[], add: Add): void {
  for (const bare of withoutHebrewPrefixes(word)) add(bare, otherSpellingWeight)
  const german = possible.find(({ name }) => name === 'german')
  const other = german && otherGermanSpelling(word)
  if (!other) return
  add(stemOf(other, german), otherSpellingWeight)
  // A name in the text of another language. Without its dots, "due" would find "du".
  add(/[äöü]/.test(other) ? `=${other}` : fold(other), otherSpellingWeight)
}

function addQueryCompound(word: string, possible: readonly Language[], add: Add): void {
  const folded = fold(word)
  const joining = possible.filter((language) => language.joinsNouns)
  const stems = new Set(joining.map((language) => bareStemOf(word, language)))
  stems.delete(folded)
  add(`part:${folded}`, stems.size > 0 ? 0.5 : 1)
  for (const stem of stems) add(`part:${stem}`, 0.5 / stems.size)
  if (joining.length === 0) return
  for (const part of partsOfWord(folded, '', splitting.possible)) add(`whole:${part}`, 1)
}

/**
 * Drops a query's stop words, so that "what is a quokka" finds nothing rather than everything.
 * Capitals are kept ("IT", "WHO"), and so is a query that has nothing else.
 */
function withoutFillers(runs: Run[], query: string): Run[] {
  const capitals = /\p{Ll}/u.test(query) ? query.match(/\p{Lu}{2,}/gu) : undefined
  const kept = new Set(capitals?.map((word) => word.toLowerCase()))
  const rest = runs.filter(({ text }) => kept.has(text) || !isFiller(text))
  return rest.length > 0 ? rest : runs
}
