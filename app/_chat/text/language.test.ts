import { expect, it } from 'vitest'
import { directionOf, preferredLocale } from './language.ts'
import { type Catalogue, translator } from './translator.ts'

it.each([
  [null, 'en'],
  ['*', 'en'],
  ['de-CH,de;q=0.9,en;q=0.8', 'de-CH'],
  ['pt-BR, de;q=0.5, en-GB; q=0.8', 'en-GB'],
  ['de;q=0, pt', 'en'],
  ['"><script>, de_DE, ,;q=x, DE-at', 'de-AT'],
  ['constructor', 'en'],
])('answers Accept-Language %j in %s', (header, locale) => {
  expect(preferredLocale(header, ['en', 'de'])).toBe(locale)
})

it('knows which way a language runs', () => {
  expect(['ar-EG', 'he', 'fa', 'az-Arab', 'az', 'ja', 'xx'].map(directionOf).join(' ')).toBe(
    'rtl rtl rtl rtl ltr ltr ltr',
  )
})

it('fills in values once, with numbers as the locale writes them', () => {
  const { t } = translator('de', { '{name} has {size}': '{size} hat {name}' })
  expect(t('{name} has {size}', { name: '{size} $&', size: 1234.5 })).toBe('1.234,5 hat {size} $&')
  expect(t('constructor')).toBe('constructor')
})

it('picks the plural form of the language, and of English where it has no translation', () => {
  const files = (locale: string, catalogue: Catalogue) =>
    [0, 1, 2].map((count) => translator(locale, catalogue).plural(count, 'a file', 'files'))
  expect(files('fr', { files: { one: 'fichier', other: 'fichiers' } })).toEqual([
    'fichier',
    'fichier',
    'fichiers',
  ])
  expect(files('ar', { files: { two: 'ملفان', other: 'ملف' } })).toEqual(['ملف', 'ملف', 'ملفان'])
  for (const locale of ['fr', 'ja']) expect(files(locale, {})).toEqual(['files', 'a file', 'files'])
})
