import { ListCounter, type ListLevel, NumberedList } from '../inline/list-numbers.ts'
import { movedBy } from '../inline/moved-text.ts'
import { checkbox, shownIn } from '../inline/symbol-fonts.ts'
import type { RunStyle } from '../ooxml/docx-styles.ts'
import { beforeNul, Cursor } from './cursor.ts'
import type { DocFile, Properties } from './doc-file.ts'

const character = {
  style: 0x4a30,
  deleted: 0x0800,
  hidden: 0x083c,
  strike: 0x0837,
  doubleStrike: 0x2a53,
  script: 0x2a48,
  raised: 0x4845,
  font: 0x4a4f,
  symbol: 0x6a09,
  data: 0x6a03,
}
const paragraph = { outline: 0x2640, list: 0x460b, depth: 0x260a }
const numberFormats = new Map([
  [1, 'upperRoman'],
  [2, 'lowerRoman'],
  [3, 'upperLetter'],
  [4, 'lowerLetter'],
  [11, 'japaneseCounting'],
  [18, 'decimalEnclosedCircle'],
  [22, 'decimalZero'],
  [23, 'bullet'],
  [37, 'chineseCounting'],
  [39, 'chineseCounting'],
  [58, 'russianLower'],
  [59, 'russianUpper'],
  [255, 'none'],
])
const titleStyle = 62

interface Style {
  level?: number
  paragraph: Properties
  characters: Properties
}

export interface DocRunStyle extends RunStyle {
  /** The sign that stands in for the run's text. */
  symbol?: string
  /** Where a form field keeps its state, or the number of an embedded object. */
  data?: number
}

/** What the styles, fonts and lists of a .doc say about meaning. */
export class DocStyles {
  readonly #file: DocFile
  readonly #fonts: string[] = []
  readonly #definitions: Buffer[] = []
  readonly #headerBytes: number = 10
  readonly #resolved = new Map<number, Style>()
  readonly #lists: NumberedList[]

  constructor(file: DocFile) {
    this.#file = file
    const fonts = file.structure('fonts')
    for (let left = (fonts?.long() ?? 0) & 0xffff; fonts && left > 0; left -= 1) {
      this.#fonts.push(beforeNul(fonts.bytes(fonts.byte()).toString('utf16le', 39)))
    }
    const styles = file.structure('styles')
    if (styles) {
      const header = styles.bytes(styles.word())
      this.#headerBytes = header.readUInt16LE(2)
      while (this.#definitions.length < header.readUInt16LE())
        this.#definitions.push(styles.bytes(styles.word()))
    }
    this.#lists = this.#readLists()
  }

  ofParagraph(record: Buffer): Style {
    const style = this.#named(record.length < 2 ? 0 : record.readUInt16LE())
    const properties = this.#file.properties(record.subarray(2), new Map(style.paragraph))
    const outline = properties.get(paragraph.outline)?.[0] ?? 9
    return {
      ...style,
      level: style.level ?? (outline < 9 ? outline + 1 : undefined),
      paragraph: properties,
    }
  }

  ofRun(record: Buffer, inherited: Properties = new Map()): DocRunStyle {
    const own = this.#file.properties(record)
    const named = own.get(character.style)?.readUInt16LE()
    const base = new Map([
      ...inherited,
      ...(named === undefined ? [] : this.#named(named).characters),
    ])
    const get = (code: number): Buffer | undefined => own.get(code) ?? base.get(code)
    // From 128 up, a switch says whether it differs from the style.
    const isOn = (code: number): boolean => {
      const [value = 128, below = 0] = [own.get(code)?.[0], base.get(code)?.[0]]
      return Boolean((value & 1) ^ (value >= 128 ? below & 1 : 0))
    }
    const script = get(character.script)?.[0]
    const symbol = get(character.symbol)
    return {
      isHidden: isOn(character.deleted) || isOn(character.hidden),
      struck: isOn(character.strike) || isOn(character.doubleStrike),
      ...movedBy(get(character.raised)?.readInt16LE() ?? 0),
      ...(script && { position: script === 1 ? 'superscript' : 'subscript' }),
      font: this.#fonts[get(character.font)?.readUInt16LE() ?? -1],
      symbol: symbol && shownIn(symbol.toString('utf16le', 2), this.#fonts[symbol.readUInt16LE()]),
      data: own.get(character.data)?.readUInt32LE(),
    }
  }

  nextMarker(properties: Properties): { marker?: string; depth: number } {
    const depth = Math.min(8, properties.get(paragraph.depth)?.[0] ?? 0)
    const list = this.#lists[Math.abs(properties.get(paragraph.list)?.readInt16LE() ?? 0) - 1]
    return { marker: list?.next(depth), depth }
  }

  #named(index: number): Style {
    const known = this.#resolved.get(index)
    if (known) return known
    // A style may be based on itself.
    const empty = { paragraph: new Map(), characters: new Map() }
    this.#resolved.set(index, empty)
    const definition = this.#definitions[index]
    if (!definition?.length) return empty

    const [builtIn, kind] = [definition.readUInt16LE() & 0xfff, definition.readUInt16LE(2)]
    const base = this.#named(kind >> 4)
    const cursor = new Cursor(definition, this.#headerBytes)
    cursor.text(cursor.word() + 1)
    const nextList = (): Buffer => {
      cursor.at += cursor.at % 2
      return cursor.bytes(cursor.left >= 2 ? cursor.word() : 0)
    }
    const isParagraph = (kind & 15) === 1
    const style = {
      level: builtIn >= 1 && builtIn <= 9 ? builtIn : builtIn === titleStyle ? 0 : undefined,
      paragraph: isParagraph
        ? this.#file.properties(nextList().subarray(2), new Map(base.paragraph))
        : new Map(),
      characters: this.#file.properties(nextList(), new Map(base.characters)),
    }
    this.#resolved.set(index, style)
    return style
  }

  #readLists(): NumberedList[] {
    const [lists, uses] = [this.#file.structure('lists'), this.#file.structure('listUses')]
    if (!lists || !uses) return []
    const definitions = new Map(
      Array.from({ length: lists.word() }, () => lists.bytes(28)).map((head) => {
        const levels = Array.from({ length: head.readUInt8(26) & 1 ? 1 : 9 }, () =>
          this.#readLevel(lists),
        )
        return [head.readUInt32LE(), { levels, counter: new ListCounter() }]
      }),
    )
    return Array.from({ length: uses.long() & 0xffff }, () => uses.bytes(16)).map((head) => {
      const { levels = [], counter = new ListCounter() } =
        definitions.get(head.readUInt32LE()) ?? {}
      const list = new NumberedList([...levels], counter)
      if (uses.left >= 4) uses.long()
      for (let left = head.readUInt8(12); left > 0; left -= 1) {
        const [start, flags] = [uses.long(), uses.long()]
        const level = flags & 0x20 ? this.#readLevel(uses) : undefined
        if (level) list.levels[flags & 15] = level
        if (flags & 0x10) list.restarts.set(flags & 15, level?.start ?? start)
      }
      return list
    })
  }

  #readLevel(cursor: Cursor): ListLevel {
    const head = cursor.bytes(28)
    cursor.bytes(head.readUInt8(25))
    const { font } = this.ofRun(cursor.bytes(head.readUInt8(24)))
    const text = cursor.text(cursor.word())
    const format = numberFormats.get(head.readUInt8(4)) ?? 'decimal'
    return {
      format,
      pattern:
        format === 'bullet'
          ? shownIn(text, font)
          : text.replace(/[\0-\b]/g, (level) => `%${level.charCodeAt(0) + 1}`),
      start: head.readInt32LE(),
      isLegal: Boolean(head.readUInt8(5) & 4),
      restartedBy: head.readUInt8(5) & 8 ? head.readUInt8(26) : undefined,
    }
  }
}

/** What a checkbox or a drop-down list shows. Its state follows a header of 68 bytes. */
export function formFieldAt(data: Buffer, at: number): string {
  const cursor = new Cursor(data, at + 68)
  if (cursor.long() !== 0xffffffff) cursor.at -= 4
  const flags = cursor.word()
  const skipText = (): string => cursor.text(cursor.word() + 1)
  cursor.long()
  skipText()
  const [result, byDefault] = [(flags >> 2) & 31, cursor.word()]
  const chosen = result === 25 ? byDefault : result
  if ((flags & 3) === 1) return checkbox(chosen === 1)
  for (let left = 5; left > 0; left -= 1) skipText()
  const count = cursor.bytes(6).readUInt16LE(2)
  return Array.from({ length: count }, () => cursor.text(cursor.word()))[chosen] ?? ''
}
