import iconv from 'iconv-lite'
import { type Bytes, slicesOf } from '../bytes.ts'
import { skip } from '../skipped.ts'
import { detectEncoding } from './encoding.ts'

/** Control characters that no text holds. Tabs, line ends, page breaks and escapes are fine. */
const controls = /[\0-\b\x0e-\x1a\x1c-\x1f]/g

/** The characters by which a text is told from binary data. Each takes at most four bytes. */
const sampleLength = 8192

/** Up to the last place where a cut parts no line end, and no letter from its accents. */
const upToSafeCut = /^[^]*(?:\n|(?=[ -~]))/

/** Decodes a text file. Every line then ends in `\n`, and accents are composed. */
export function decodeText(bytes: Bytes, declared?: string): string {
  return [...decodeInPieces(bytes, declared)].join('')
}

/** As `decodeText`, for a text that need not be in memory at once. */
export function* decodeInPieces(bytes: Bytes, declared?: string): Generator<string> {
  const encoding = detectEncoding(
    bytes,
    declared && iconv.encodingExists(declared) ? declared : undefined,
  )
  // Files that claim Latin-1 or ASCII are written with Windows' quotes and dashes all the same.
  const isWestern =
    /^(iso-?8859-1|latin-?1|(us-)?ascii)$/i.test(encoding) || !iconv.encodingExists(encoding)
  const readAs = isWestern ? 'windows-1252' : encoding
  if (isBinary(iconv.decode(bytes.subarray(0, 4 * sampleLength + 4), readAs), encoding)) {
    throw skip('unsupported-format', 'The file holds binary data, though its name says text.')
  }

  const decoder = iconv.getDecoder(readAs)
  let rest = ''
  for (const slice of slicesOf(bytes)) {
    const text = decoder.write(slice)
    const cut = upToSafeCut.exec(text)?.[0].length
    if (cut !== undefined) yield tidied(rest + text.slice(0, cut))
    rest = cut === undefined ? rest + text : text.slice(cut)
  }
  yield tidied(rest + (decoder.end() ?? ''))
}

function tidied(text: string): string {
  return text
    .replace(controls, '')
    .replaceAll('\ufeff', '')
    .replace(/\r\r\n|\r\n?/g, '\n')
    .normalize()
}

function isBinary(text: string, encoding: string): boolean {
  // DOS ends a text with 0x1A, and some exports pad it with zeros.
  const sample = text.slice(0, sampleLength).replace(/(?<=[^\0\x1a])[\0\x1a]+$/, '')
  const isWide = encoding.startsWith('utf-16')
  if (!isWide && sample.search(controls) < 0) return false
  const odd = isWide ? /[\0-\b\p{Co}\p{Cn}\p{Cs}]/gu : /(?![\t\n\r])[\p{Cc}\ufffd]/gu
  const found = sample.match(odd)?.length ?? 0
  return found > 1 && found > sample.length * 0.02
}

/** Data that was copied from a chat or a web page often comes inside a Markdown fence. */
export function withoutFence(text: string): string {
  return text.startsWith('```') ? text.replace(/^```.*/, '').replace(/\n```\s*$/, '') : text
}
