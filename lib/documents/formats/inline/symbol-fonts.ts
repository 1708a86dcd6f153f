/** Characters from a first code on. */
type Ranges = Record<number, string>

/** Adobe's Symbol encoding. The pieces that tall brackets are built from are left out. */
const symbol = tableOf({
  0x21: '!∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼',
  0xa0: '€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑',
  0xf1: '⟩∫',
})

/** Of the picture fonts, only the signs that say something. Any other becomes a bullet. */
const fonts = new Map([
  ['symbol', symbol],
  ['symbolmt', symbol],
  [
    'wingdings',
    tableOf({
      0x28: '☎✆✉✉',
      0x43: '👍👎☜☞',
      0x4a: '☺😐☹',
      0x6c: '●○■☐☐☐☐',
      0x78: '☒',
      0x80: '⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿',
      0xa1: '○○○◉◎○▪☐',
      0xab: '★',
      0xdf: '←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⇔⇕',
      0xfb: '✗✓☒☑',
    }),
  ],
  ['wingdings2', tableOf({ 0x2a: '☐', 0x4f: '✗✓☒☑☒☒', 0x98: '●○', 0xa3: '☐' })],
  ['wingdings3', tableOf({ 0x21: '←→↑↓', 0x70: '▲▼△▽◀▶' })],
  ['webdings', tableOf({ 0x33: '◀▶▲▼', 0x61: '✓', 0x63: '☐', 0x72: '✗' })],
])

function tableOf(ranges: Ranges): Map<number, string> {
  return new Map(
    Object.entries(ranges).flatMap(([first, characters]) =>
      [...characters].map((character, at) => [Number(first) + at, character] as const),
    ),
  )
}

function tableFor(font: string | undefined): Map<number, string> | undefined {
  if (!font || !/^['"\s]*(sym|w)/i.test(font)) return undefined
  return fonts.get(font.replace(/[,;].*|['"\s]/g, '').toLowerCase())
}

export function isSymbolFont(font: string | undefined): boolean {
  return tableFor(font) !== undefined
}

/**
 * The characters that a font shows for `text`. In Symbol, `m` is µ. Office also stores such
 * characters from U+F020 up, and may name a font for those alone.
 */
export function shownIn(text: string, font: string | undefined, privateFont = font): string {
  const table = tableFor(font)
  if (!table && !/[\uf020-\uf0ff]/.test(text)) return text
  const privateTable = tableFor(privateFont) ?? table ?? symbol
  return text.replace(/[!-\xff\uf020-\uf0ff]/g, (character) => {
    const code = character.charCodeAt(0)
    const used = code > 0xff ? privateTable : table
    if (code === 0xf020 || character === '\xa0') return ' '
    return used ? (used.get(code & 0xff) ?? '•') : character
  })
}

export function checkbox(isChecked: boolean): string {
  return isChecked ? '☒' : '☐'
}
