import iconv from 'iconv-lite'

const names = new Map<number, string>([
  [1200, 'utf16le'],
  [10000, 'macintosh'],
  [20866, 'koi8-r'],
  [51932, 'euc-jp'],
  [54936, 'gb18030'],
  [65001, 'utf8'],
])

/** Decodes text by the number that Windows gives its encoding. An unknown one is read as Western. */
export function decodeCodePage(bytes: Buffer, codePage: number): string {
  const name = names.get(codePage) ?? `cp${codePage}`
  return iconv.decode(bytes, iconv.encodingExists(name) ? name : 'cp1252')
}
