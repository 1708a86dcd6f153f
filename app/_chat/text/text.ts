import { type Catalogue, translator, type Values } from './translator.ts'

let current = translator('en', {})

/** Called once, before the page is drawn. */
export function setLanguage(tag: string, translations: Catalogue): void {
  current = translator(tag, translations)
}

/** For `Intl` and `toLocaleString`. */
export function currentLocale(): string {
  return current.locale
}

/**
 * A text of the page in its language: `t('Delete {name}?', { name })`. Pass a string literal, so
 * that the catalogues can be checked, and call it while rendering, not when a module loads.
 */
export function t(english: string, values?: Values): string {
  return current.t(english, values)
}

/** `plural(3, '{count} file', '{count} files')` */
export function plural(count: number, one: string, other: string, values?: Values): string {
  return current.plural(count, one, other, values)
}
