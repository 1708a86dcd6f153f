import { extname } from 'node:path'
import { Parser } from 'htmlparser2'
import iconv from 'iconv-lite'
import mime from 'mime'
import { type Fetched, userAgent } from './fetch-page.ts'

export interface Page {
  /** A file name whose extension picks the right reader. */
  name: string
  bytes: Buffer
  links: URL[]
  /** False if the page asks to stay out of indexes. */
  mayIndex: boolean
}

export function toPage(url: URL, { headers, bytes: raw }: Fetched): Page {
  const type = headers.get('content-type') ?? ''
  const name = nameOf(url, type)
  const bytes = withCharset(raw, type)
  const outline = /\.x?html?$/i.test(name)
    ? outlineOf(url, bytes.toString())
    : { links: [], robots: '' }
  const wishes = `${headers.get('x-robots-tag')},${outline.robots}`
  // "none" stands for both, unless it is a value, as in "max-image-preview: none".
  const says = (wish: string): boolean =>
    new RegExp(String.raw`\b(${wish}|none)\b(?<!:\s*none)`, 'i').test(wishes)
  return { name, bytes, links: says('nofollow') ? [] : outline.links, mayIndex: !says('noindex') }
}

function nameOf(url: URL, contentType: string): string {
  const last = url.pathname.split('/').findLast(Boolean) ?? url.hostname
  const name =
    new URLSearchParams(`name=${last.replace(/[+&]/g, encodeURIComponent)}`).get('name') ?? last
  const type = contentType.split(';')[0]!.trim().toLowerCase()
  const isVague = ['', 'application/octet-stream', 'text/plain'].includes(type)
  if (mime.getType(name) === type || (isVague && extname(name) && last !== url.hostname))
    return name
  const extension = type === '' || type.includes('html') ? 'html' : mime.getExtension(type)
  return `${name}.${extension ?? 'bin'}`
}

/** The reader never sees the header. A byte-order mark makes it take UTF-8 whatever the page says. */
function withCharset(bytes: Buffer, contentType: string): Buffer {
  const charset = /^text\/.*charset="?([\w-]+)/i.exec(contentType)?.[1]
  if (!charset || !iconv.encodingExists(charset)) return bytes
  // Browsers take this name for its superset.
  const encoding = /^(iso-8859-1|latin1)$/i.test(charset) ? 'windows-1252' : charset
  return Buffer.from(`\ufeff${iconv.decode(bytes, encoding)}`)
}

function outlineOf(url: URL, html: string): { links: URL[]; robots: string } {
  const targets: string[] = []
  let base: string | undefined
  let robots = ''
  new Parser({
    onopentag(tag, { href, src, rel = '', name = '', content = '', 'http-equiv': header = '' }) {
      if (tag === 'base') base ??= href
      else if (/^(a|area)$/.test(tag) && href && !/\bnofollow\b/i.test(rel)) targets.push(href)
      else if (/^i?frame$/.test(tag) && src) targets.push(src)
      else if (tag !== 'meta') return
      else if (['robots', userAgent].includes(name.toLowerCase())) robots += `,${content}`
      else if (/^refresh$/i.test(header))
        targets.push(/url=['"]?([^'"]*)/i.exec(content)?.[1] ?? '')
    },
  }).end(html)
  const root = base && URL.canParse(base, url.href) ? new URL(base, url).href : url.href
  const links = targets
    .filter((target) => URL.canParse(target, root))
    .map((target) => new URL(target, root))
  return { links, robots }
}
