import { isSymbolFont, shownIn } from '../inline/symbol-fonts.ts'

export const unknownCharacter = '\ufffd'

/** TeX's font of large brackets and operators, by code. It names no glyph as Unicode does. */
const texExtension = new Map(
  Object.entries({
    '(': [0x00, 0x10, 0x12, 0x20, 0x30],
    ')': [0x01, 0x11, 0x13, 0x21, 0x31],
    '[': [0x02, 0x14, 0x22, 0x32, 0x68],
    ']': [0x03, 0x15, 0x23, 0x33, 0x69],
    '{': [0x08, 0x1a, 0x28, 0x3c, 0x6e],
    '}': [0x09, 0x1b, 0x29, 0x3d, 0x6f],
    '|': [0x0c],
    '∮': [0x48, 0x49],
    '∑': [0x50, 0x58],
    '∏': [0x51, 0x59],
    '∫': [0x52, 0x5a],
    '⋃': [0x53, 0x5b],
    '⋂': [0x54, 0x5c],
    '√': [0x70, 0x71, 0x72, 0x73, 0x74],
  }).flatMap(([character, codes]) => codes.map((code) => [code, character])),
)
const texExtensionFont = /cmex|lmmathextension|txex|pxex/i

/** Where TeX's bitmap fonts, which have no name, differ from Latin-1. */
const texBitmap = new Map([
  ...['ff', 'fi', 'fl', 'ffi', 'ffl'].flatMap((text, at) =>
    [0x0b, 0x1b].map((first) => [first + at, text] as const),
  ),
  ...Object.entries({
    '“': 0x10,
    '”': 0x11,
    '„': 0x12,
    '–': 0x15,
    '—': 0x16,
    '•': 0x88,
    ß: 0xff,
  }).map(([text, code]) => [code, text] as const),
])

/** Whether a letter's code in this font may stand for something else. */
export function isSpecialFont(font: string): boolean {
  return isSymbolFont(font) || texExtensionFont.test(font)
}

/** What a character means in its font. If it is not mapped, `code` is the font's own number. */
export function characterIn(font: string, code: number, isMapped: boolean): string {
  if (code >= 0xf020 && code <= 0xf0ff) {
    // Word's square bullet keeps its code in whatever font stands in for Wingdings.
    return code === 0xf0a7 && !isSymbolFont(font) ? '▪' : shownIn(String.fromCharCode(code), font)
  }
  // Many writers map a symbol font as if it had letters. Symbol's signs they map rightly.
  if (code > 0x20 && code <= 0xff && isSymbolFont(font)) {
    const character = String.fromCharCode(code)
    const isRight = isMapped && /^symbol/i.test(font) && !/[a-z£³¹»]/i.test(character)
    return isRight ? character : shownIn(character, font)
  }
  // What is missing from the table are the pieces that make a bracket taller.
  if (!isMapped && texExtensionFont.test(font)) return texExtension.get(code) ?? ''
  const character = code <= 0x10ffff ? String.fromCodePoint(code) : unknownCharacter
  const known = isMapped || font !== '' ? undefined : texBitmap.get(code)
  if (known) return known
  if (/\s/.test(character)) return ' '
  if (character === '\u00ad') return '-'
  if (/[\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069]/.test(character)) return ''
  return /\p{Cc}/u.test(character) ? unknownCharacter : character
}

/** Such a glyph is placed by its top, so its baseline says nothing about its line. */
export function hangsFromItsTop(font: string, text: string): boolean {
  return text === '√' || texExtensionFont.test(font)
}
