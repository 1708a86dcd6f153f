import { createHash } from 'node:crypto'
import { pageOptions } from '../../lib/server/dispatch.ts'
import { catalogueOf } from '../_chat/text/catalogues.ts'
import { preferredLocale } from '../_chat/text/language.ts'
import { type Translator, translator } from '../_chat/text/translator.ts'

interface PageText extends Translator {
  /** Where the browser gets its catalogue. Plain English needs none. */
  address?: string
}

/** The page's language. Each request may have its own, so the server never calls `setLanguage`. */
export async function pageText(headers: Pick<Headers, 'get'>): Promise<PageText> {
  const { basePath, uiConfig } = pageOptions(headers)
  const locale = uiConfig.locale ?? preferredLocale(headers.get('accept-language'))
  const catalogue = await catalogueOf(locale, uiConfig.strings)
  const version = createHash('sha256').update(JSON.stringify(catalogue)).digest('hex').slice(0, 12)
  const isEmpty = Object.keys(catalogue).length === 0
  return {
    ...translator(locale, catalogue),
    address: isEmpty ? undefined : `${basePath}/text/${locale}?v=${version}`,
  }
}
