import type { Catalogue, Translation } from '../../app/_chat/text/translator.ts'
import type { PageText } from './find-texts.ts'

const placeholdersOf = (text: string): string[] => [...new Set(text.match(/\{\w+\}/g))].sort()

/** The plural forms that whole numbers take. French has one more, for millions, but `other` will do. */
export function pluralFormsOf(language: string): Intl.LDMLPluralRule[] {
  const rules = new Intl.PluralRules(language)
  const forms = Array.from({ length: 200 }, (_, count) => rules.select(count))
  return [...new Set([...forms, 'other' as const])]
}

/** What keeps `catalogue` from saying all of `texts`, and nothing else, in `language`. */
export function faultsOf(language: string, catalogue: Catalogue, texts: PageText[]): string[] {
  const wanted = new Map(texts.map((text) => [text.key, text]))
  const stale = Object.keys(catalogue).filter((key) => !wanted.has(key))
  return [
    ...[...wanted.values()].flatMap((text) => {
      const given = Object.hasOwn(catalogue, text.key) ? catalogue[text.key] : undefined
      const faults = given ? faultsIn(given, text, language) : ['is missing']
      return faults.map((fault) => `${JSON.stringify(text.key)} ${fault}`)
    }),
    ...stale.map((key) => `${JSON.stringify(key)} is no text of the page`),
  ]
}

function faultsIn(given: Translation, { key, one }: PageText, language: string): string[] {
  const forms = typeof given === 'string' ? { other: given } : given
  const needed = one === undefined ? ['other' as const] : pluralFormsOf(language)
  const lacking = needed.filter((form) => !forms[form]).map((form) => `lacks the form "${form}"`)
  const misfits = Object.entries(forms).flatMap(([form, translation]) => {
    // A form for one number may spell it out, as in "a file".
    const mayOmit = ['zero', 'one', 'two'].includes(form) ? '{count}' : undefined
    const [has, should] = [translation, key].map((text) =>
      placeholdersOf(text)
        .filter((name) => name !== mayOmit)
        .join(' '),
    )
    return has === should ? [] : `has the placeholders [${has}], not [${should}]`
  })
  return [...lacking, ...new Set(misfits)]
}
