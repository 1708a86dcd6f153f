import { joinedFormsOf, piecesOf } from './codes.ts'
import { partsOfWord, splitting } from './compounds.ts'
import type { Language, Script } from './languages.ts'
import { withoutHebrewPrefixes } from './spellings.ts'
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

/**
 * A word counts twice: as written, which matches in any language, and as a stem marked with its
 * language, which matches other forms of it. The mark keeps the Spanish stem of "rates" from
 * finding English rats. Scripts without spaces count as pairs of characters and as smaller units.
 */
const share = { written: 0.3, stem: 0.7, unit: 0.3, pair: 0.7 }

/** Both ignore accents. A word that has some earns a little less as written, and more if exact. */
const accents = { written: 0.95, exact: 0.1, tonal: 0.5 }

/** Two words that follow each other in both query and passage earn a little more. */
const phraseWeight = { usual: 0.15, tonal: 0.6 }

/** A code without its separators, a word without its hyphens, and one piece of a code. */
const codeWeight = { joined: 1, unhyphenated: 0.3, piece: 0.5 }

/** A query's word inside a passage's compound, and a passage's word inside a query's compound. */
const compoundWeight = { part: 0.4, whole: 0.3 }

/** Stop words stay in the index, or those of one language would look rare in every other. */
const stopWordWeight = 0.25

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
  const add: Add = (text, weight) => void terms.push({ text, weight })
  let length = 0
  for (const [script, words] of wordsByScript(runs)) {
    const shown = script?.languageOf(textsOf(words))
    const language = shown ?? script?.languages[0]
    for (const word of words) {
      const isStopWord = language?.isStopWord(word.text)
      addPassageWord(word, language, (text, weight) =>
        add(text, isStopWord ? weight * stopWordWeight : weight),
      )
      if (isStopWord) continue
      length++
      if (script?.name === 'Latin') addPassageCompound(word.text, script, shown, add)
    }
    if (!language) continue
    const weight = language.isTonal ? phraseWeight.tonal : phraseWeight.usual
    for (const text of phrasesOf(words, language)) add(text, weight)
  }
  for (const { form } of joinedFormsOf(runs))
    add(form, /\d/.test(form) ? codeWeight.joined : codeWeight.unhyphenated)
  for (const run of runs) {
    if (run.kind === 'word') continue
    const { units, pairs } = partsOf(run)
    for (const text of units) add(text, share.unit)
    for (const text of pairs) add(text, share.pair)
    length += units.length
  }
  return { terms, length }
}

function addPassageWord({ text, exact }: Run, language: Language | undefined, add: Add): void {
  const folded = fold(text)
  const hasAccents = folded !== exact
  add(folded, (language ? share.written : 1) * (hasAccents ? accents.written : 1))
  if (language) add(stemOf(text, language), share.stem)
  if (language?.isTonal) add(`=${exact}`, accents.tonal)
  else if (hasAccents) add(`=${exact}`, accents.exact)
  for (const bare of withoutHebrewPrefixes(text)) add(bare, compoundWeight.part)
  const pieces = language ? [] : piecesOf(folded)
  if (pieces.length < 2) return
  for (const piece of pieces) if (piece.length > 1) add(piece, codeWeight.piece)
}

function addPassageCompound(
  word: string,
  script: Script,
  shown: Language | undefined,
  add: Add,
): void {
  const rule = shown?.joinsNouns ? splitting.usual : shown ? splitting.rare : splitting.possible
  if (shown?.joinsNouns) add(`whole:${fold(word)}`, compoundWeight.whole)
  if (word.length < rule.shortestWord) return
  const language = shown?.joinsNouns ? shown : script.languages.find((each) => each.joinsNouns)
  const stem = language ? bareStemOf(word, language) : ''
  for (const part of partsOfWord(fold(word), stem, rule)) add(`part:${part}`, compoundWeight.part)
}
