import type { Catalogue } from './translator.ts'

/** By language, the translations in `catalogues/`. Only the server imports them. */
export const catalogues: Record<string, () => Promise<{ default: Catalogue }>> = {}

/** What the page says in `locale`, with `strings` in place of its own words. */
export async function catalogueOf(locale: string, strings?: Catalogue): Promise<Catalogue> {
  const [language = ''] = locale.split('-')
  const shipped = Object.hasOwn(catalogues, language) ? await catalogues[language]?.() : undefined
  return { ...shipped?.default, ...strings }
}
