import { isAccent, withAccentsAttached } from './accents.ts'
import { characterIn, hangsFromItsTop, isSpecialFont, unknownCharacter } from './font-characters.ts'
import { centreOf, compose, median, type Point, transform } from './layout/geometry.ts'
import { type Glyph, placeOn } from './layout/page-content.ts'
import { withLigaturesInOrder } from './ligatures.ts'
import type { PdfPage } from './pdf-page.ts'
import type { Handle } from './pdfium.ts'

export interface PageGlyphs {
  glyphs: Glyph[]
  /** How many characters the page's fonts give no meaning for. */
  unmapped: number
  /** How many are invisible, as is the text that a scanner puts over its picture. */
  invisible: number
}

/** What the glyphs of one piece of text share. */
interface Style {
  order: number
  font: string
  angle: number
  size: number
  bold: boolean
  isInvisible: boolean
  isSpecial: boolean
  /** Those that have been read so far. */
  glyphs: Glyph[]
}

/** PDFium's stand-ins for a hyphen at the end of a line. */
const lineEndHyphens = [0x2, 0xfffe]
const invisibleMode = 3

/** The glyphs that are on the page as it is cropped. `texts` gives their order. */
export function glyphsOf(page: PdfPage, texts: Map<Handle, number>): PageGlyphs {
  const { pdfium, toView } = page
  const { api, out } = pdfium
  const textPage = api.FPDFText_LoadPage(page.handle)
  const styleAt = styleReader(page, textPage, texts)
  const styles = new Map<Handle, Style>()
  const inkCentres = new Map<Glyph, Point>()
  const counts = { unmapped: 0, invisible: 0 }

  const count = api.FPDFText_CountChars(textPage)
  for (let at = 0; at < count; at += 1) {
    const code = api.FPDFText_GetUnicode(textPage, at)
    // PDFium adds spaces and line ends of its own, by guesses that fail on several scripts.
    if (code <= 0x20 && api.FPDFText_IsGenerated(textPage, at) === 1) continue
    const object = api.FPDFText_GetTextObject(textPage, at)
    let style = styles.get(object)
    if (!style) styles.set(object, (style = styleAt(object, at)))
    api.FPDFText_GetCharOrigin(textPage, at, out, out + 8)
    const { x, y } = transform(toView, pdfium.double(0), pdfium.double(1))
    const { font, angle, size, bold, glyphs } = style
    const isOnPage = x > -size && x < page.width + size && y > -size && y < page.height + size
    if (!isOnPage) continue

    const isMapped = api.FPDFText_HasUnicodeMapError(textPage, at) !== 1
    const isPlain = isMapped && code >= 0x20 && code < 0x7f && !style.isSpecial
    const isHyphen = lineEndHyphens.includes(code) && api.FPDFText_IsHyphen(textPage, at) === 1
    const text = isPlain
      ? String.fromCharCode(code)
      : isHyphen
        ? '-'
        : characterIn(font, code, isMapped)
    if ((!isMapped && !style.isSpecial) || text === unknownCharacter) counts.unmapped += 1
    if (style.isInvisible) counts.invisible += 1
    api.FPDFText_GetLooseCharBox(textPage, at, out)
    const glyph = {
      text,
      x,
      y,
      angle,
      width: advanceOf(page, x, y, angle, size),
      size,
      bold,
      link: undefined,
      struck: false,
    }

    const previous = glyphs[glyphs.length - 1]
    if (previous && isSameGlyph(previous, glyph)) {
      previous.text += text
      previous.width = Math.max(previous.width, glyph.width)
      continue
    }
    if (isAccent(text) || (!isPlain && hangsFromItsTop(font, text))) {
      api.FPDFText_GetCharBox(textPage, at, out, out + 8, out + 16, out + 24)
      const [inkX, inkY] = [0, 2].map(
        (first) => (pdfium.double(first) + pdfium.double(first + 1)) / 2,
      )
      const centre = transform(toView, inkX ?? 0, inkY ?? 0)
      if (isAccent(text)) inkCentres.set(glyph, centre)
      else if (angle === 0) glyph.y = centre.y + size / 4
    }
    glyphs.push(glyph)
  }
  api.FPDFText_ClosePage(textPage)

  const drawn = [...styles.values()].sort((a, b) => a.order - b.order)
  mendSizes(drawn)
  const ordered: Glyph[] = []
  for (const { glyphs } of drawn) for (const glyph of glyphs) ordered.push(glyph)
  return { glyphs: withAccentsAttached(withLigaturesInOrder(ordered), inkCentres), ...counts }
}

function styleReader(
  page: PdfPage,
  textPage: Handle,
  texts: Map<Handle, number>,
): (object: Handle, at: number) => Style {
  const { pdfium } = page
  const { api, out } = pdfium
  const fonts = new Map<Handle, string>()

  const nameOf = (font: Handle): string => {
    const known = fonts.get(font)
    if (known !== undefined) return known
    const full = pdfium.text((...to) => api.FPDFFont_GetBaseFontName(font, ...to), 'utf8')
    // A font that is embedded in part has six letters put before its name.
    const name = full.replace(/^[A-Z]{6}\+|-?Regular$/g, '')
    fonts.set(font, name)
    return name
  }
  return (object, at) => {
    api.FPDFText_GetMatrix(textPage, at, out)
    const [a, b, c, d] = compose(page.matrix(), page.toView)
    const fontSize = api.FPDFText_GetFontSize(textPage, at)
    const sign = fontSize < 0 ? -1 : 1
    const font = nameOf(api.FPDFTextObj_GetFont(object))
    return {
      order: texts.get(object) ?? texts.size,
      font,
      angle: (Math.atan2(b * sign, a * sign) * 180) / Math.PI,
      // Measured across the line, so that slanted and stretched text keeps its size.
      size: Math.abs((fontSize * (a * d - b * c)) / Math.hypot(a, b)) || 1,
      bold: /bold|black|heavy|demi|cmbx/i.test(font),
      isInvisible: api.FPDFTextObj_GetTextRenderMode(object) === invisibleMode,
      isSpecial: isSpecialFont(font),
      glyphs: [],
    }
  }
}

/** How far along its line the box reaches that PDFium wrote last. */
function advanceOf(page: PdfPage, x: number, y: number, angle: number, size: number): number {
  const box = page.box()
  if (Math.abs(angle) < 5) return Math.max(0, box.right - x)
  return Math.max(size / 10, 2 * placeOn({ x, y, angle }, centreOf(box)).along)
}

/** A ligature, or a character beyond 16 bits, comes as several characters in one place. */
function isSameGlyph(first: Glyph, second: Glyph): boolean {
  const areWords = first.text !== ' ' && second.text !== ' ' && !isAccent(first.text)
  return areWords && Math.abs(first.x - second.x) + Math.abs(first.y - second.y) < 0.001
}

/** Fonts that are drawn by the file itself have no name, and a size in units of their own. */
function mendSizes(drawn: Style[]): void {
  const bySize = new Map<string, Glyph[][]>()
  for (const { font, size, glyphs } of drawn) {
    if (font !== '') continue
    const key = size.toPrecision(3)
    if (!bySize.get(key)?.push(glyphs)) bySize.set(key, [glyphs])
  }
  for (const glyphs of [...bySize.values()].map((pieces) => pieces.flat())) {
    const size = 2 * median(glyphs.map(({ width }) => width))
    const ratio = size / (glyphs[0]?.size ?? size)
    if (ratio > 3 || (ratio < 0.25 && ratio > 0)) for (const glyph of glyphs) glyph.size = size
  }
}
