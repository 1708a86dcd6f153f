import type { Block, Part, Run } from '../../blocks.ts'
import type { EmbeddedObjects } from '../embedded-objects.ts'
import { type CellEdges, TableCollector } from '../grid.ts'
import { readHtml } from '../html/html.ts'
import { drawnBy, linkOf } from '../inline/fields.ts'
import { movedBy } from '../inline/moved-text.ts'
import { distinctMargins, equationAfter, paragraphBlock } from '../paragraphs.ts'
import { type Encoding, RtfCharacters } from './rtf-characters.ts'
import { rtfEquation } from './rtf-equation.ts'
import { formFieldIn } from './rtf-form-field.ts'
import {
  type Group,
  groupsIn,
  isSkippable,
  isWord,
  parseRtf,
  purposeOf,
  textIn,
  type Word,
  wordIn,
} from './rtf-groups.ts'
import { objectIn, picturesIn } from './rtf-objects.ts'
import { wrappedHtml } from './wrapped-html.ts'

const unread = new Set(
  `fonttbl colortbl stylesheet info pict nonshppict nonesttables listtable listoverridetable revtbl
   filetbl xe tc txe ftnsep ftnsepc aftnsep aftnsepc shprslt sp annotation pn`.split(/\s+/),
)

/** A group starts with the state around it, which comes back when it ends. */
interface State extends Encoding, Omit<Run, 'text'> {
  isHidden?: boolean
  isDeleted?: boolean
  level?: number
  listDepth?: number
  tableDepth?: number
}

interface RtfFile {
  characters: RtfCharacters
  objects: EmbeddedObjects
  /** The level of each style that is a heading. */
  levels: Map<number | undefined, number | undefined>
  margins: Block[][]
}

interface RowLayout {
  cells: CellEdges[]
  /** The cell that is being described. */
  next: Omit<CellEdges, 'right'>
  isHeader?: boolean
}

export function readRtf(bytes: Buffer, objects: EmbeddedObjects): Part {
  const document = parseRtf(bytes)
  const html = wrappedHtml(document)
  if (html !== undefined) return { metadata: {}, blocks: readHtml(html) }
  const styles = groupsIn(document, 'stylesheet')[0]?.filter((style) => Array.isArray(style)) ?? []
  const levels = new Map(
    styles.map((style) => {
      const heading = /^\s*(?:title|heading (\d));/i.exec(textIn(style))
      return [wordIn(style, 's')?.value, heading ? Number(heading[1] ?? 0) : undefined]
    }),
  )
  const file: RtfFile = { characters: new RtfCharacters(document), objects, levels, margins: [] }
  const blocks = new Story(file).read(document, {}).concat(distinctMargins(file.margins))
  return { metadata: {}, blocks, pictures: picturesIn(document) }
}

/** The body, or a note, text box, header or footer. */
class Story {
  readonly #file: RtfFile
  readonly #tables = new TableCollector()
  /** A table in a cell has a layout of its own, which follows its cells. */
  #row: RowLayout = { cells: [], next: { left: 0 } }
  #runs: Run[] = []
  #anchored: Block[] = []
  #marker?: string

  constructor(file: RtfFile) {
    this.#file = file
  }

  read(group: Group, { font, fallbackBytes }: Encoding): Block[] {
    this.#endParagraph(this.#tokens(group, { font, fallbackBytes }))
    return this.#tables.finish()
  }

  #tokens(group: Group, inherited: State): State {
    const { characters } = this.#file
    const state = { ...inherited }
    for (const token of group) {
      if (Array.isArray(token)) {
        characters.endFallback()
        this.#group(token, state)
        continue
      }
      const text = characters.read(token, state)
      if (text !== undefined) this.#show(text, state)
      else if (isWord(token)) this.#word(token, state)
    }
    characters.endFallback()
    return state
  }

  #group(group: Group, state: State): void {
    const { characters, objects, margins } = this.#file
    const purpose = purposeOf(group)
    const story = (text: Group): Block[] => new Story(this.#file).read(text, state)
    if (/^(header|footer)[lrf]?$/.test(purpose)) margins.push(story(group))
    else if (purpose === 'footnote') this.#anchor(story(group))
    else if (purpose === 'shp' || purpose === 'shpgrp')
      this.#anchor(groupsIn(group, 'shptxt').flatMap(story))
    else if (purpose === 'listtext' || purpose === 'pntext')
      this.#marker = characters.plainText(group, state).trim().replace(/^o$/, '•')
    else if (purpose === 'field') this.#field(group, state)
    else if (purpose === 'mmath' || purpose === 'moMath')
      this.#show(equationAfter(this.#runs, rtfEquation(group, characters, state)), state)
    else if (purpose === 'upr')
      for (const unicode of groupsIn(group, 'ud')) this.#tokens(unicode, state)
    else if (purpose === 'object') {
      const object = objects.read(objectIn(group))
      if (typeof object === 'string')
        this.#show(equationAfter(this.#runs, object), { ...state, position: undefined })
      else this.#anchor(object)
    } else if (purpose === 'nesttableprops') {
      const outer = this.#row
      this.#tokens(group, state)
      this.#row = outer
    } else if (!unread.has(purpose) && !isSkippable(group)) this.#tokens(group, state)
  }

  #field(field: Group, state: State): void {
    const { characters, objects } = this.#file
    const [instruction = []] = groupsIn(field, 'fldinst')
    const code = characters.plainText(instruction, state)
    const drawn = formFieldIn(field, characters, state) ?? drawnBy(code)
    if (drawn) return this.#show(drawn, state)
    if (/FORMCHECKBOX/.test(code)) {
      objects.leaveOut('Whether a checkbox is ticked', 'The file does not say.')
      return this.#show('[checkbox]', state)
    }
    for (const result of field) {
      if (Array.isArray(result) && result !== instruction)
        this.#group(result, { ...state, link: linkOf(code) ?? state.link })
    }
  }

  #word(word: Word, state: State): void {
    const { name, value } = word
    const isOn = value !== 0
    if (name === 'par' || name === '\n' || name === '\r' || name === 'sect' || name === 'page')
      this.#endParagraph(state)
    else if (name === 'pard')
      Object.assign(state, { level: undefined, listDepth: 0, tableDepth: 0 })
    else if (name === 'plain')
      Object.assign(state, {
        font: undefined,
        position: undefined,
        nudge: undefined,
        struck: false,
        isHidden: false,
        isDeleted: false,
      })
    else if (name === 's') state.level = this.#file.levels.get(value)
    else if (name === 'outlinelevel')
      state.level ??= (value ?? 9) < 9 ? (value ?? 0) + 1 : undefined
    else if (name === 'ilvl') state.listDepth = value
    else if (name === 'super' || name === 'sub') state.position = isOn ? `${name}script` : undefined
    else if (name === 'nosupersub') state.position = undefined
    else if (name === 'up' || name === 'dn')
      Object.assign(
        state,
        { position: undefined },
        movedBy((value ?? 6) * (name === 'up' ? 1 : -1)),
      )
    else if (name === 'strike' || name === 'striked') state.struck = isOn
    else if (name === 'v') state.isHidden = isOn
    else if (name === 'deleted') state.isDeleted = isOn
    else this.#tableWord(word, state)
  }

  #tableWord({ name, value = 0 }: Word, state: State): void {
    const row = this.#row
    const depth = /^nest/.test(name) ? Math.max(2, state.tableDepth ?? 0) : 1
    if (name === 'intbl') state.tableDepth ||= 1
    else if (name === 'itap') state.tableDepth = value
    else if (name === 'trowd') this.#row = { cells: [], next: { left: 0 } }
    else if (name === 'trleft') row.next.left = value
    else if (name === 'trhdr') row.isHeader = true
    else if (name === 'clvmrg' || name === 'clmrg')
      row.next.joins = name === 'clvmrg' ? 'above' : 'left'
    else if (name === 'cellx') {
      row.cells.push({ ...row.next, right: value })
      row.next = { left: value }
    } else if (name === 'cell' || name === 'nestcell') {
      this.#endParagraph({ ...state, tableDepth: depth })
      this.#tables.endCell(depth)
    } else if (name === 'row' || name === 'nestrow')
      this.#tables.endRow(depth, row.cells, row.isHeader === true)
  }

  #show(text: string, { position, nudge, struck, link, isHidden, isDeleted }: State): void {
    if (text && !isHidden && !isDeleted) this.#runs.push({ text, position, nudge, struck, link })
  }

  #anchor(blocks: Block[]): void {
    this.#anchored = this.#anchored.concat(blocks)
  }

  #endParagraph({ level, listDepth: depth, tableDepth = 0 }: State): void {
    const blocks = paragraphBlock(this.#runs, { level, marker: this.#marker, depth })
    this.#tables.add(tableDepth, blocks.concat(this.#anchored))
    this.#runs = []
    this.#anchored = []
    this.#marker = undefined
  }
}
