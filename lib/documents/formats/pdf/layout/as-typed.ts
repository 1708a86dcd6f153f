/** Ligatures, Kangxi radicals, and joined or vertical forms, for which Unicode names the original. */
const glyphVariants = /[\u2f00-\u2fdf\ufb00-\ufdff\ufe10-\ufe48\ufe70-\ufefc]/g

/** Radicals that share a glyph with an everyday character, and that Unicode does not map back. */
const radicals = '⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻚⻛⻜⻝⻢⻣⻤⻥⻦⻨⻩⻫⻬⻭⻮⻯⻰⻲⻳'
const characters = '民虎西见角贝车長长门青页风飞食马骨鬼鱼鸟麦黄斉齐歯齿竜龙亀龟'

/** Undoes what typesetting did to a text, so that a search for its words finds it. */
export function asTyped(text: string): string {
  const plain = text
    .replace(/[\0-\b]/g, '')
    // Word draws bullets from the private range of its symbol fonts.
    .replace(/[\uf0a7\uf0b7]/g, '•')
    .replace(glyphVariants, (glyph) => glyph.normalize('NFKC'))
    .replace(/[\u2e80-\u2eff]/g, (glyph) => characters[radicals.indexOf(glyph)] ?? glyph)
    .replace(/.+/g, withoutMirroring)
  return withoutHyphenation(plain).normalize()
}

/** Right-to-left text draws each bracket with the glyph of its opposite. */
function withoutMirroring(line: string): string {
  const isMirrored = /[\u0590-\u06ff]/.test(line) && /^[^()]*(?<!\S)\)[^()]+\(/.test(line)
  return isMirrored ? line.replace(/[()]/g, (bracket) => (bracket === '(' ? ')' : '(')) : line
}

/** Mends words that were broken at a line's end. A hyphen that the page uses elsewhere is kept. */
function withoutHyphenation(text: string): string {
  const lowerCase = text.toLowerCase()
  return text.replace(
    /(?<!\p{L})(\p{L}{2,})[-\u00ad\u2010]\n(\p{Ll}+)/gu,
    (_, start: string, end: string) =>
      lowerCase.includes(`${start}-${end}`.toLowerCase()) ? `${start}-${end}` : start + end,
  )
}
