import { gzipSync } from 'node:zlib'
import { pageOptions } from '../../../lib/server/dispatch.ts'
import { catalogueOf } from '../../_chat/text/catalogues.ts'

/** The page's texts in one language. The address that the page asks for changes whenever they do. */
export async function GET(
  { headers }: Request,
  { params }: { params: Promise<{ locale: string }> },
): Promise<Response> {
  const { strings } = pageOptions(headers).uiConfig
  const json = JSON.stringify(await catalogueOf((await params).locale, strings))
  const isZipped = /\bgzip\b/.test(headers.get('accept-encoding') ?? '')
  return new Response(isZipped ? new Uint8Array(gzipSync(json)) : json, {
    headers: {
      'Content-Type': 'application/json',
      ...(isZipped && { 'Content-Encoding': 'gzip' }),
      'Cache-Control': 'max-age=31536000, immutable',
      'X-Content-Type-Options': 'nosniff',
      Vary: 'Accept-Encoding',
    },
  })
}
