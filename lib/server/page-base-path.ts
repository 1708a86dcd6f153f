import type { IncomingMessage, ServerResponse } from 'node:http'

/**
 * Lets the prebuilt page live under `basePath`. Next fixes its own base path when it builds, so
 * it gets the request without ours, and its HTML is given the real addresses on the way out.
 */
export function moveUnder(
  basePath: string,
  path: string,
  request: IncomingMessage,
  response: ServerResponse,
): void {
  request.url = path
  // Scripts and styles find each other by relative address, or through the variable set below.
  if (/^\/(_next\/static|pdfjs|text)\//.test(path)) return
  delete request.headers['accept-encoding']

  const writeHead = response.writeHead.bind(response) as (...args: unknown[]) => ServerResponse
  response.writeHead = (...args: unknown[]) => {
    for (const name of ['link', 'refresh', 'content-length']) response.removeHeader(name)
    const location = String(response.getHeader('location'))
    if (location.startsWith('/')) response.setHeader('location', basePath + location)
    return writeHead(...args)
  }

  const chunks: Buffer[] = []
  const end = response.end.bind(response)
  const keep = (chunk: unknown): boolean => {
    if (typeof chunk === 'string' || chunk instanceof Uint8Array) chunks.push(Buffer.from(chunk))
    return true
  }
  response.write = keep
  response.end = (chunk?: unknown) => {
    keep(chunk)
    const body = Buffer.concat(chunks)
    const isHtml = String(response.getHeader('content-type')).startsWith('text/html')
    return end(isHtml ? withBasePath(body.toString(), basePath) : body)
  }
}

function withBasePath(html: string, basePath: string): string {
  const nonce = / nonce="[^"]*"/.exec(html)?.[0] ?? ''
  // It comes first, since the scripts that read it are async.
  const script = `<script${nonce}>TURBOPACK_CHUNK_BASE_PATH="${basePath}/_next/"</script>`
  return html
    .replace(/"\/(?=_next\/|icon\.svg)/g, `"${basePath}/`)
    .replace('<head>', `<head>${script}`)
}
