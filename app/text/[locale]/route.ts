import { pageOptions } from '../../../lib/server/dispatch.ts'
import { catalogueOf } from '../../_chat/text/catalogues.ts'

/** The page's texts in one language. The address that the page asks for changes whenever they do. */
export async function GET(
  { headers }: Request,
  { params }: { params: Promise<{ locale: string }> },
): Promise<Response> {
  const { strings } = pageOptions(headers).uiConfig
  return Response.json(await catalogueOf((await params).locale, strings), {
    headers: {
      'Cache-Control': 'max-age=31536000, immutable',
      'X-Content-Type-Options': 'nosniff',
    },
  })
}
