import type { Catalogue } from './translator.ts'

/** By language, the page's texts as a model translated them. Only the server imports these. */
export const catalogues: Record<string, () => Promise<{ default: Catalogue }>> = {
  ar: () => import('./catalogues/ar.json'),
  de: () => import('./catalogues/de.json'),
  es: () => import('./catalogues/es.json'),
  fr: () => import('./catalogues/fr.json'),
  ja: () => import('./catalogues/ja.json'),
  zh: () => import('./catalogues/zh.json'),
}

/** What the page says in `locale`, with `strings` in place of its own words. */
export async function catalogueOf(locale: string, strings?: Catalogue): Promise<Catalogue> {
  const [language = ''] = locale.split('-')
  const shipped = Object.hasOwn(catalogues, language) ? await catalogues[language]?.() : undefined
  return { ...shipped?.default, ...strings }
}
