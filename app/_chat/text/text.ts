/** A translation, or one for each of the language's plural forms. */
export type Translation = string | Partial<Record<Intl.LDMLPluralRule, string>>

/** Translations by their English text. The key of a plural is its English `other` form. */
export type Catalogue = Record<string, Translation>

type Values = Record<string, string | number>

let locale = 'en'
let catalogue: Catalogue = {}

/** Called once, before the page is drawn. */
export function setLanguage(tag: string, translations: Catalogue): void {
  locale = tag
  catalogue = translations
}

/** For `Intl` and `toLocaleString`. */
export function currentLocale(): string {
  return locale
}

/**
 * A text of the page in its language: `t('Delete {name}?', { name })`. Pass a string literal, so
 * that the catalogues can be checked, and call it while rendering, not when a module loads.
 */
export function t(english: string, values?: Values): string {
  const translation = lookUp(english)
  return fillIn(typeof translation === 'string' ? translation : english, values)
}

/** `plural(3, '{count} file', '{count} files')` */
export function plural(count: number, one: string, other: string, values?: Values): string {
  const forms = lookUp(other) ?? { [new Intl.PluralRules(locale).select(1)]: one, other }
  const text =
    typeof forms === 'string'
      ? forms
      : (forms[new Intl.PluralRules(locale).select(count)] ?? forms.other ?? other)
  return fillIn(text, { count, ...values })
}

function lookUp(english: string): Translation | undefined {
  return Object.hasOwn(catalogue, english) ? catalogue[english] : undefined
}

function fillIn(text: string, values: Values = {}): string {
  return text.replace(/\{(\w+)\}/g, (placeholder, name: string) =>
    Object.hasOwn(values, name) ? values[name]!.toLocaleString(locale) : placeholder,
  )
}
