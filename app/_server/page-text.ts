import { pageOptions } from '../../lib/server/dispatch.ts'
import { catalogueOf } from '../_chat/text/catalogues.ts'
import { preferredLocale } from '../_chat/text/language.ts'
import { type Translator, translator } from '../_chat/text/translator.ts'

/** The page's language, for the little that the server writes. Each request may have its own. */
export async function pageText(headers: Pick<Headers, 'get'>): Promise<Translator> {
  const { locale = preferredLocale(headers.get('accept-language')), strings = {} } =
    pageOptions(headers).uiConfig
  return translator(locale, await catalogueOf(locale, strings))
}
