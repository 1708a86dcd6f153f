import type { Catalogue } from './translator.ts'

/** By language, the translations in `catalogues/`. Each is a download of its own. */
export const catalogues: Record<string, () => Promise<{ default: Catalogue }>> = {}

/** What the page says in `locale`, with `strings` in place of its own words. */
export async function catalogueOf(locale: string, strings: Catalogue): Promise<Catalogue> {
  const shipped = await catalogues[new Intl.Locale(locale).language]?.()
  return { ...shipped?.default, ...strings }
}
