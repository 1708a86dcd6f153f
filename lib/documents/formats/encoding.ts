// The source viewer runs this in the browser too, so it imports nothing from Node.
import { analyse } from 'chardet'
import { type Ranges, sliceBytes, slicesOf } from '../bytes.ts'

const sampleBytes = 64 * 1024

const byteOrderMarks: [string, number[]][] = [
  ['utf-8', [0xef, 0xbb, 0xbf]],
  ['utf-32le', [0xff, 0xfe, 0, 0]],
  ['utf-32be', [0, 0, 0xfe, 0xff]],
  ['utf-16le', [0xff, 0xfe]],
  ['utf-16be', [0xfe, 0xff]],
]

/** The encoding of a text file. `declared` is believed unless the bytes are plainly Unicode. */
export function detectEncoding(bytes: Ranges, declared?: string): string {
  const sample = bytes.subarray(0, sampleBytes)
  const marked = byteOrderMarks.find(([, mark]) => mark.every((byte, at) => sample[at] === byte))
  if (marked) return marked[0]
  const unicode = unmarkedUtf16(sample) ?? (isUtf8(bytes) && 'utf-8')
  if (unicode) return unicode
  if (declared && !/^utf/i.test(declared)) return declared

  const start = Math.max(0, firstHighByteIn(bytes) - 1024)
  return legacyEncoding(bytes.subarray(start, start + sampleBytes))
}

function firstHighByteIn(bytes: Ranges): number {
  for (let start = 0; start < bytes.length; start += sliceBytes) {
    const index = bytes.subarray(start, start + sliceBytes).findIndex((byte) => byte >= 0x80)
    if (index >= 0) return start + index
  }
  return -1
}

/** A few damaged bytes in a text that is otherwise UTF-8 do not make it something else. */
function isUtf8(bytes: Ranges): boolean {
  const damaged = countInUtf8(bytes, /\ufffd/g)
  return damaged === 0 || countInUtf8(bytes, /[^\0-\x7f]/g) - damaged >= damaged * 4
}

function countInUtf8(bytes: Ranges, character: RegExp): number {
  const decoder = new TextDecoder()
  let found = 0
  for (const slice of slicesOf(bytes))
    found += count(decoder.decode(slice, { stream: true }), character)
  return found + count(decoder.decode(), character)
}

/** Spaces, digits and line ends put a zero in every other byte, which no other text has. */
function unmarkedUtf16(sample: Uint8Array): string | undefined {
  if (sample.length % 2 === 1) return undefined
  const hasZeros = sample.includes(0)
  if (!hasZeros && isUtf8(sample) && !sample.some((byte) => byte < 9)) return undefined
  const [best] = ['utf-16le', 'utf-16be']
    .map((name) => ({ name, text: decodeStrictly(sample, name) ?? '' }))
    .filter(({ text }) => text && !/[\0-\b\p{Co}\p{Cn}]/u.test(text))
    .map(({ name, text }) => ({
      name,
      share: count(text, /[\t-\u06ff\u3000-\u30ff]/g) / text.length,
    }))
    .sort((a, b) => b.share - a.share)
  // A stray zero in a text of single bytes is no evidence.
  const isPlain =
    isUtf8(sample) && sample.every((byte) => byte > 31 || [0, 9, 10, 13].includes(byte))
  return best && best.share > (hasZeros && !isPlain ? 0 : 0.25) ? best.name : undefined
}

/** Statistics need a few hundred bytes. Below that, the shape of the bytes says more. */
function legacyEncoding(sample: Uint8Array): string {
  const latin = Array.from(sample, (byte) => String.fromCharCode(byte)).join('')
  if (isJapanese(sample, latin)) return 'shift_jis'
  const matches = analyse(sample)
  const best = (names: RegExp, confidence: number): string | undefined =>
    matches.find((match) => names.test(match.name) && match.confidence >= confidence)?.name

  const multiByte = best(/^(Shift_JIS|EUC|GB|Big5)/, 80)
  if (multiByte && decodeStrictly(sample, multiByte)) return multiByte
  if (isLatinScript(latin)) {
    const hasEvidence = count(latin, /[\xa0-\xff]/g) >= 12
    const name = hasEvidence ? best(/125[024]|8859-[129]$/, 25) : undefined
    return name && name !== 'ISO-8859-1' ? name : 'windows-1252'
  }
  if (isHalfWidthKana(latin)) return 'shift_jis'
  const otherAlphabets = /125[1356]|8859-[5-8]|KOI8/
  return best(otherAlphabets, 25) ?? shortMultiByte(sample, latin) ?? 'windows-1251'
}

/** Accents sit inside words of ASCII letters. Other scripts make whole words of high bytes. */
function isLatinScript(latin: string): boolean {
  // The first kind is Big5, whose characters may end in an ASCII letter.
  const foreignWord =
    /(?<![a-zA-Z\x80-\xff])(?:[\xa4-\xc6][\x40-\x7e\xa1-\xfe]){2,}[\x80-\xff]*|[\x80-\xff]{4,}/g
  const accents = count(latin.replace(foreignWord, ' '), /[a-z][\x80-\xff]|[\x80-\xff][a-z]{2}/gi)
  return accents >= count(latin, foreignWord)
}

/** One byte each, so a word may be of odd length, which no double-byte word is. */
function isHalfWidthKana(latin: string): boolean {
  const words = latin.match(/[\x80-\xff]+/g) ?? []
  const staysInRange = !/[\x80-\xa0\xe0-\xff]/.test(latin) && /[\xa6-\xbf][\xa6-\xdf]/.test(latin)
  return staysInRange && words.some(({ length }) => length > 1 && length % 2 === 1)
}

/** Kana and the common kanji start with bytes that Western text uses only for odd punctuation. */
function isJapanese(sample: Uint8Array, latin: string): boolean {
  const text = decodeStrictly(sample, 'shift_jis')
  if (!text) return false
  const common = count(latin, /[\x81-\x98][\x40-\xfc]/g)
  const standsApart = /[\u3000-\u9fff]{2}|(?<![a-z])[\u3000-\u9fff](?![a-z])/i.test(text)
  return standsApart && common >= count(text, /[^\0-\x7f]/g) * 0.4
}

/** Each encoding keeps its everyday characters in a known range of bytes. */
function shortMultiByte(sample: Uint8Array, latin: string): string | undefined {
  const pairs = latin.match(/[\x81-\xfe][^]/g) ?? []
  const everyday: [string, RegExp][] = [
    ['euc-kr', /[\xa1\xb0-\xc8][\xa1-\xfe]/],
    ['gb18030', /[\xa1\xa3\xb0-\xd7][\xa1-\xfe]/],
    ['euc-jp', /[\xa1-\xa5\xb0-\xcf][\xa1-\xfe]/],
    ['big5', /[\xa1-\xc6][\x40-\xfe]/],
  ]
  return everyday.find(
    ([name, range]) =>
      pairs.filter((pair) => range.test(pair)).length >= pairs.length * 0.95 &&
      decodeStrictly(sample, name),
  )?.[0]
}

function decodeStrictly(sample: Uint8Array, encoding: string): string | undefined {
  try {
    // A full sample may end in the middle of a character.
    const stream = sample.length === sampleBytes
    return new TextDecoder(encoding, { fatal: true }).decode(sample, { stream })
  } catch {
    return undefined
  }
}

function count(text: string, pattern: RegExp): number {
  let found = 0
  while (pattern.test(text)) found += 1
  return found
}
