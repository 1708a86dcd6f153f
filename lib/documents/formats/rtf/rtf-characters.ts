import { isUtf8 } from 'node:buffer'
import { decodeCodePage } from '../code-pages.ts'
import { isSymbolFont, shownIn } from '../inline/symbol-fonts.ts'
import { type Group, groupsIn, isWord, purposeOf, type Word, wordIn } from './rtf-groups.ts'

const codePages = new Map([
  [77, 10000],
  [128, 932],
  [129, 949],
  [134, 936],
  [136, 950],
  [161, 1253],
  [162, 1254],
  [163, 1258],
  [177, 1255],
  [178, 1256],
  [186, 1257],
  [204, 1251],
  [222, 874],
  [238, 1250],
])
const signs = new Map(
  Object.entries({
    line: '\n',
    tab: '\t',
    emdash: '—',
    endash: '–',
    bullet: '•',
    lquote: '‘',
    rquote: '’',
    ldblquote: '“',
    rdblquote: '”',
    emspace: ' ',
    enspace: ' ',
    qmspace: ' ',
    '~': '\u00a0',
    _: '-',
    zwj: '\u200d',
    zwnj: '\u200c',
  }),
)

/** The part of a group's state that decides which characters its bytes stand for. */
export interface Encoding {
  font?: number
  /** How many bytes follow each Unicode character, for readers that know no Unicode. */
  fallbackBytes?: number
}

interface Font {
  name: string
  codePage?: number
}

/** Turns text and the words that stand for characters into Unicode. */
export class RtfCharacters {
  readonly #fonts = new Map<number | undefined, Font>()
  readonly #codePage: number
  readonly #defaultFont: number | undefined
  #toSkip = 0

  constructor(document: Group) {
    this.#codePage = wordIn(document, 'ansicpg')?.value ?? (wordIn(document, 'mac') ? 10000 : 1252)
    this.#defaultFont = wordIn(document, 'deff')?.value
    const entries = (groupsIn(document, 'fonttbl')[0] ?? []).flatMap((entry) =>
      Array.isArray(entry) && purposeOf(entry) !== 'falt' ? entry : [entry],
    )
    let font: Font = { name: '' }
    for (const token of entries) {
      if (typeof token === 'string') font.name += token
      else if (!isWord(token)) continue
      else if (token.name === 'f') this.#fonts.set(token.value, (font = { name: '' }))
      else if (token.name === 'fcharset')
        font.codePage = token.value === 0 ? 1252 : codePages.get(token.value ?? 1)
      else if (token.name === 'cpg') font.codePage = token.value
    }
  }

  /** What a token shows, if it is text. A word that changes the encoding is noted in `state`. */
  read(token: string | Word, state: Encoding): string | undefined {
    const { name: font, codePage = this.#codePage } =
      this.#fonts.get(state.font ?? this.#defaultFont) ?? {}
    const toSkip = this.#toSkip
    this.#toSkip = 0
    if (typeof token === 'string') {
      const bytes = token.slice(toSkip)
      if (isSymbolFont(font)) return shownIn(bytes, font)
      if (!/[\x80-\xff]/.test(bytes)) return bytes
      const raw = Buffer.from(bytes, 'latin1')
      // Programs that fill in a template put UTF-8 into it. Western text is never valid UTF-8.
      return decodeCodePage(raw, codePage === 1252 && isUtf8(raw) ? 65001 : codePage)
    }
    if (token.name === 'f') state.font = token.value
    else if (token.name === 'uc') state.fallbackBytes = Math.max(0, token.value ?? 1)
    if (token.name !== 'u') return signs.get(token.name)
    this.#toSkip = state.fallbackBytes ?? 1
    return shownIn(String.fromCharCode(token.value ?? 32), undefined, font)
  }

  /** The bytes that stand in for a character never reach past the edge of a group. */
  endFallback(): void {
    this.#toSkip = 0
  }

  /** All the text in a group and in the groups inside it. */
  plainText(group: Group, inherited: Encoding): string {
    const state = { ...inherited }
    const texts = group.map((token) =>
      Array.isArray(token) ? this.plainText(token, state) : (this.read(token, state) ?? ''),
    )
    this.endFallback()
    return texts.join('')
  }
}
