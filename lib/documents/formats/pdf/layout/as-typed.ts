/** Ligatures, radicals, and joined, vertical or slanted forms, whose originals Unicode names. */
const glyphVariants =
  /[\u2f00-\u2fdf\ufb00-\ufdff\ufe10-\ufe48\ufe70-\ufefc\u210e\u{1d400}-\u{1d7ff}]/gu

/** Radicals that share a glyph with an everyday character, and that Unicode does not map back. */
const radicals = '⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻚⻛⻜⻝⻢⻣⻤⻥⻦⻨⻩⻫⻬⻭⻮⻯⻰⻲⻳'
const characters = '民虎西见角贝车長长门青页风飞食马骨鬼鱼鸟麦黄斉齐歯齿竜龙亀龟'

/** Undoes what typesetting did to a character, so that a search for its word finds it. */
export function asTyped(text: string): string {
  if (text.length === 1 && text < '\u2000') return text
  return text
    .replace(glyphVariants, (glyph) => glyph.normalize('NFKC'))
    .replace(/[\u2e80-\u2eff]/g, (glyph) => characters[radicals.indexOf(glyph)] ?? glyph)
}

/** Mends words that were broken at a line's end. A hyphen that `page` uses elsewhere is kept. */
export function withoutHyphenation(text: string, page: string): string {
  if (!/[-\u2010]\n/.test(text)) return text
  return text
    .replace(/(?<!\p{L})(\p{L}{2,})[-\u2010]\n(\p{Ll}+)/gu, (_, start: string, end: string) =>
      page.includes(`${start}-${end}`.toLowerCase()) ? `${start}-${end}` : start + end,
    )
    .replace(/(?<=[\p{L}\d]-)\n(?=[\p{L}\d])/gu, '')
}
