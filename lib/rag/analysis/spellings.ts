// Ways to write one word that neither stemming nor the removal of accents joins.

const umlauts = new Map(Object.entries({ ä: 'ae', ö: 'oe', ü: 'ue' }))

/** Müller for Mueller, and the other way round. */
export function otherGermanSpelling(word: string): string | undefined {
  const other = /[äöü]/.test(word)
    ? word.replace(/[äöü]/g, (letter) => umlauts.get(letter) ?? letter)
    : word.replace(/(?<![aeq])([aou])e(?=.)/g, (_, vowel: string) => `${vowel}\u0308`.normalize())
  return other === word ? undefined : other
}

/** Hebrew joins "and", "the", "in", "to" and the like to the next word, which may also start so. */
export function withoutHebrewPrefixes(word: string): string[] {
  const prefixes = /^ו?(?:כ?ש)?[בכלמ]?ה?/.exec(word)?.[0] ?? ''
  return [...prefixes].map((_, at) => word.slice(at + 1)).filter(({ length }) => length > 2)
}

/** Vietnamese puts the tone of a final oa, oe or uy on either letter: hoà is hòa. */
export function withToneFirst(word: string): string {
  if (!/(o[àáảãạèéẻẽẹ]|(?<!q)u[ỳýỷỹỵ])$/.test(word)) return word
  return word
    .normalize('NFD')
    .replace(/(.)(.)$/, '$2$1')
    .normalize()
}
