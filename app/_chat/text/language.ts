import { catalogues } from './catalogues.ts'

const rightToLeft = ['Adlm', 'Arab', 'Hebr', 'Nkoo', 'Rohg', 'Syrc', 'Thaa']

function toLocale(tag: string): Intl.Locale[] {
  try {
    return [new Intl.Locale(tag.trim())]
  } catch {
    return []
  }
}

/**
 * The first language in an `Accept-Language` header that the page speaks. Its region is kept, for
 * dates and numbers.
 */
export function preferredLocale(
  header: string | null,
  spoken = ['en', ...Object.keys(catalogues)],
): string {
  const wanted = (header ?? '')
    .split(',')
    .map((entry) => entry.split(/;\s*q=/i))
    .map(([tag = '', weight = '1']) => ({ tag, weight: Number(weight) }))
    .filter(({ weight }) => weight > 0)
    .sort((one, other) => other.weight - one.weight)
    .flatMap(({ tag }) => toLocale(tag))
  return wanted.find(({ language }) => spoken.includes(language))?.baseName ?? 'en'
}

export function directionOf(locale: string): 'ltr' | 'rtl' {
  return rightToLeft.includes(new Intl.Locale(locale).maximize().script ?? '') ? 'rtl' : 'ltr'
}
