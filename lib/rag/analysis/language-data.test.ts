import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { passageVector, queryVector } from './bm25.ts'
import { languagesByScript } from './language-data.ts'

const characters = Array.from({ length: 0x2000 }, (_, code) => String.fromCharCode(code))

describe.each(Object.entries(languagesByScript))('the %s script', (script, languages) => {
  const letter = new RegExp(String.raw`[\p{sc=${script}}&&[\p{Ll}\p{Lo}\p{M}]]`, 'v')
  const anyLetter = fc.constantFrom(...characters.filter((character) => letter.test(character)))

  it.each(languages)('$name stems any word, the same way each time', ({ stem, stopWords }) => {
    // Real endings reach the rules that random letters seldom do.
    const ending = fc.constantFrom(...stopWords.map((word) => word.slice(-3)))
    const commonLetter = fc.constantFrom(...new Set(stopWords.join('')))
    const word = fc.string({ unit: fc.oneof(anyLetter, commonLetter, ending), minLength: 1 })
    fc.assert(
      fc.property(word, (text) => stem(text) === stem(text) && typeof stem(text) === 'string'),
      { numRuns: 500 },
    )
  })

  it('is analysed whatever the words', () => {
    const stopWord = fc.constantFrom(...languages.flatMap((language) => language.stopWords))
    const words = fc.array(fc.oneof(stopWord, fc.string({ unit: anyLetter })))
    fc.assert(
      fc.property(words, (list) => {
        for (const { values } of [passageVector(list.join(' ')), queryVector(list.join(' '))]) {
          expect(values.every((value) => value > 0 && value < Infinity)).toBe(true)
        }
      }),
    )
  })
})
