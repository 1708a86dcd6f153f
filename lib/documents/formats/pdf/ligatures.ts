import type { Glyph } from './layout/page-content.ts'

const rightToLeftLetter = /(?=\p{L})[\u0590-\u08ff]/u
const lamAlef = /^ل[اأإآ]$/
const alefLam = /^[اأإآ]ل$/
/** The scripts of India and South-East Asia, which draw a syllable as a cluster of glyphs. */
const clustered = /^[\u0900-\u0eff\u1000-\u109f\u1780-\u17ff]{2}/

/**
 * PDFium turns right-to-left text around letter by letter, and with it the letters of most
 * ligatures. No font joins alef to a lam after it, so that pair shows which way a page's come.
 */
export function withLigaturesInOrder(glyphs: Glyph[]): Glyph[] {
  const joined = glyphs.filter(({ text }) => text.length > 1)
  if (joined.length === 0) return glyphs
  const count = (pattern: RegExp): number => joined.filter(({ text }) => pattern.test(text)).length
  const areReversed = count(alefLam) >= count(lamAlef)

  for (const glyph of joined.filter(({ text }) => rightToLeftLetter.test(text))) {
    const letters = [...glyph.text.replace(/\p{M}/gu, '')]
    const [given, reversed] = [letters.join(''), letters.toReversed().join('')]
    const isRight = lamAlef.test(given) || /^ا?لله$/.test(given)
    const turns = !isRight && (areReversed || alefLam.test(given))
    glyph.text = (turns ? reversed : given) + glyph.text.replace(/\P{M}/gu, '')
  }
  // PDFium measures only the first glyph of a cluster, which would leave a gap as for a space.
  if (!joined.some(({ text }) => clustered.test(text))) return glyphs
  for (const [index, glyph] of glyphs.entries()) {
    const next = clustered.test(glyph.text) && glyphs[index + 1]
    const distance = next ? Math.hypot(next.x - glyph.x, next.y - glyph.y) : Infinity
    if (distance < glyph.width + glyph.size) glyph.width = Math.max(glyph.width, distance)
  }
  return glyphs
}
