import { detectEncoding } from '@/lib/documents/formats/encoding.ts'

/** The text of a file, in the encoding that indexing also chose for it. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = detectEncoding(bytes)
  const text = /^utf-32/.test(encoding)
    ? decodeUtf32(bytes, encoding.endsWith('le'))
    : new TextDecoder(encoding).decode(bytes)
  return text.replace(/\r\n?/g, '\n')
}

/** Browsers have no decoder for it. It is only ever detected by its byte order mark. */
function decodeUtf32(bytes: Uint8Array, littleEndian: boolean): string {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength)
  let text = ''
  for (let at = 4; at + 4 <= bytes.length; at += 4) {
    const codePoint = view.getUint32(at, littleEndian)
    text += codePoint > 0x10ffff ? '\ufffd' : String.fromCodePoint(codePoint)
  }
  return text
}
