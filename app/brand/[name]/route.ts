import { readFile } from 'node:fs/promises'
import mime from 'mime'
import { pageOptions } from '../../../lib/server/dispatch.ts'
import { imageFile, imageNames } from '../../../lib/server/page-images.ts'

/** The logo and the favicon, where they are files. Like the page's scripts, they are open to all. */
export async function GET(
  request: Request,
  { params }: { params: Promise<{ name: string }> },
): Promise<Response> {
  const { name } = await params
  const known = imageNames.find((each) => each === name)
  const file = known && imageFile(pageOptions(request.headers), known)
  if (!file) return new Response(null, { status: 404 })
  return new Response(await readFile(/* turbopackIgnore: true */ file), {
    headers: {
      'Content-Type': mime.getType(file) ?? 'application/octet-stream',
      'Cache-Control': 'max-age=300',
      'X-Content-Type-Options': 'nosniff',
      // An SVG that is opened by itself could run scripts.
      'Content-Security-Policy': 'sandbox',
    },
  })
}
