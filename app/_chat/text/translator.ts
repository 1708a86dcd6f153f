/** A translation, or one for each of the language's plural forms. */
export type Translation = string | Partial<Record<Intl.LDMLPluralRule, string>>

/** Translations by their English text. The key of a plural is its English `other` form. */
export type Catalogue = Record<string, Translation>

export type Values = Record<string, string | number>

export interface Translator {
  locale: string
  t(english: string, values?: Values): string
  plural(count: number, one: string, other: string, values?: Values): string
}

/** A text that `catalogue` lacks stays English. */
export function translator(locale: string, catalogue: Catalogue): Translator {
  const rules = new Intl.PluralRules(locale)

  function lookUp(english: string, form: Intl.LDMLPluralRule): string | undefined {
    const found = Object.hasOwn(catalogue, english) ? catalogue[english] : undefined
    return typeof found === 'object' ? (found[form] ?? found.other) : found
  }

  function fillIn(text: string, values: Values = {}): string {
    return text.replace(/\{(\w+)\}/g, (placeholder, name: string) =>
      Object.hasOwn(values, name) ? values[name]!.toLocaleString(locale) : placeholder,
    )
  }

  return {
    locale,
    t: (english, values) => fillIn(lookUp(english, 'other') ?? english, values),
    plural(count, one, other, values) {
      const text = lookUp(other, rules.select(count)) ?? (count === 1 ? one : other)
      return fillIn(text, { count, ...values })
    },
  }
}
