import type { Block, Run } from '../../blocks.ts'
import { SlideNumbering } from '../inline/list-numbers.ts'
import { shownIn } from '../inline/symbol-fonts.ts'
import { paragraphBlock } from '../paragraphs.ts'
import { Cursor } from './cursor.ts'
import { bodyOf, type PptRecord, types } from './ppt-records.ts'

export interface TextContext {
  fonts: string[]
  links: Map<number | undefined, string | undefined>
}

/** The optional fields of a format, in their order: the bits that say one is there, and its bytes. */
type Layout = Record<string, [mask: number, bytes: number]>

const paragraphLayout: Layout = {
  bullet: [0xf, 2],
  sign: [0x80, 2],
  signFont: [0x10, 2],
  signSize: [0x40, 2],
  signColour: [0x20, 4],
  align: [0x800, 2],
  spacing: [0x1000, 2],
  before: [0x2000, 2],
  after: [0x4000, 2],
  margin: [0x100, 2],
  indent: [0x400, 2],
  tabWidth: [0x8000, 2],
  tabs: [0x100000, 2],
  fontAlign: [0x10000, 2],
  wrap: [0xe0000, 2],
  direction: [0x200000, 2],
}
const characterLayout: Layout = {
  style: [0xffff, 2],
  font: [0x10000, 2],
  asianFont: [0x200000, 2],
  ansiFont: [0x400000, 2],
  symbolFont: [0x800000, 2],
  size: [0x20000, 2],
  colour: [0x40000, 4],
  position: [0x80000, 2],
}
const numberingLayouts: Layout[] = [
  {
    picture: [0x800000, 2],
    isNumbered: [0x2000000, 2],
    scheme: [0x1000000, 2],
    start: [0x1000000, 2],
  },
  { extension: [0x100000, 4] },
  {
    spelling: [1, 2],
    language: [2, 2],
    otherLanguage: [4, 2],
    direction: [0x40, 2],
    extension: [0x20, 4],
  },
]
const schemes =
  `alphaLcPeriod alphaUcPeriod arabicParenR arabicPeriod romanLcParenBoth romanLcParenR
  romanLcPeriod romanUcPeriod alphaLcParenBoth alphaLcParenR alphaUcParenBoth alphaUcParenR
  arabicParenBoth arabicPlain romanUcParenBoth romanUcParenR`.split(/\s+/)

const fieldTypes = [4056, 4087, 4088, 4089, 4090]

type Format = Record<string, number | undefined>

/** The paragraphs of one text, from its header and the records that follow that. */
export function textBlocks(
  records: PptRecord[],
  numbers: Buffer | undefined,
  { fonts, links }: TextContext,
): Block[] {
  const own = (type: number): Buffer | undefined =>
    records.find((record) => record.type === type)?.body
  const text =
    own(types.wideText)?.toString('utf16le') ?? own(types.narrowText)?.toString('latin1') ?? ''
  // An asterisk stands in for the slide's number, the date or the footer.
  const fields = new Set(
    records.filter(({ type }) => fieldTypes.includes(type)).map(({ body }) => body.readUInt32LE()),
  )
  const styles = new Cursor(own(types.textStyles) ?? Buffer.alloc(0))
  const paragraphs = formatOfEach(text, styles, () => ({
    depth: styles.word(),
    ...readFormat(styles, paragraphLayout),
  }))
  const characters = formatOfEach(text, styles, () => readFormat(styles, characterLayout))
  const addresses = new Array<string | undefined>(text.length)
  for (const [index, { type, body }] of records.entries()) {
    const link =
      type === types.linkedRange &&
      links.get(bodyOf(records[index - 1], types.actionInfo)?.readUInt32LE(4))
    if (link) addresses.fill(link, body.readUInt32LE(), body.readUInt32LE(4))
  }
  const numberFormats: Format[] = []
  for (const cursor = new Cursor(numbers ?? Buffer.alloc(0)); cursor.left >= 12;) {
    numberFormats.push(numberingLayouts.map((layout) => readFormat(cursor, layout))[0] ?? {})
  }

  const numbering = new SlideNumbering()
  return [...text.matchAll(/[^\r]+/g)].flatMap(({ 0: line, index: start }) => {
    const runs = line.split('').map((character, at): Run => {
      const { font = -1, symbolFont = font, position = 0 } = characters[start + at] ?? {}
      return {
        text: fields.has(start + at)
          ? ''
          : shownIn(character.replace('\v', '\n'), fonts[font], fonts[symbolFont]),
        position: position > 0 ? 'superscript' : position < 0 ? 'subscript' : undefined,
        link: addresses[start + at],
      }
    })
    const { depth = 0, bullet = 1 } = paragraphs[start] ?? {}
    const {
      isNumbered,
      scheme = 3,
      start: first = 1,
    } = numberFormats[((characters[start]?.style ?? 0) >> 10) & 15] ?? {}
    const marker = numbering.next(
      depth & 7,
      isNumbered && bullet & 1 ? (schemes[scheme] ?? 'arabicPeriod') : undefined,
      first,
    )
    return paragraphBlock(runs, { marker, depth: depth & 7 })
  })
}

/** Formats are stored with the number of characters that each covers, and one more at the end. */
function formatOfEach(text: string, cursor: Cursor, read: () => Format): (Format | undefined)[] {
  const formats = new Array<Format | undefined>(text.length)
  for (let done = 0; done <= text.length && cursor.left >= 8;) {
    const end = done + cursor.long()
    formats.fill(read(), done, end)
    done = end
  }
  return formats
}

function readFormat(cursor: Cursor, layout: Layout): Format {
  const present = cursor.long()
  const format: Format = {}
  for (const [name, [mask, bytes]] of Object.entries(layout)) {
    if (!(present & mask)) continue
    format[name] = cursor.bytes(bytes).readInt16LE()
    if (name === 'tabs') cursor.bytes((format.tabs ?? 0) * 4)
  }
  return format
}
