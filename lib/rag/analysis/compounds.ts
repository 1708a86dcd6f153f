// Splitting "Reisekostenabrechnung" properly takes a dictionary. Instead, a long word is indexed
// under each of its starts and ends, and the query says which of those are words.

/** How eagerly words are taken apart, in letters. */
export interface Splitting {
  shortestWord: number
  shortestPart: number
}

export const splitting = {
  /** In a language that joins its nouns. */
  usual: { shortestWord: 7, shortestPart: 3 },
  /** In a heading, a table or a query, which shows no language. */
  possible: { shortestWord: 10, shortestPart: 4 },
  /** A word from such a language in the text of another. */
  rare: { shortestWord: 14, shortestPart: 5 },
} satisfies Record<string, Splitting>

/** Anything longer is not a word, but something like a hash or a gene. */
const longestWord = 64

/** What is left beside a part must be more than an inflection. */
const shortestRest = 3

/** The starts and ends of a word. The stem's ends let a singular find a plural. */
export function partsOfWord(word: string, stem: string, rule: Splitting): string[] {
  if (word.length < rule.shortestWord || word.length > longestWord) return []
  const parts = new Set<string>()
  for (let length = rule.shortestPart; length <= word.length - shortestRest; length++) {
    parts.add(word.slice(0, length)).add(word.slice(-length))
    if (length <= stem.length - shortestRest) parts.add(stem.slice(-length))
  }
  return [...parts]
}
