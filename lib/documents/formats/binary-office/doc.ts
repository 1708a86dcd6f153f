import type { Block, Part, PastedPicture, Run } from '../../blocks.ts'
import type { Storage } from '../compound-file.ts'
import type { EmbeddedObjects } from '../embedded-objects.ts'
import { type CellEdges, TableCollector } from '../grid.ts'
import { Fields } from '../inline/fields.ts'
import { shownIn } from '../inline/symbol-fonts.ts'
import { distinctMargins, equationAfter, paragraphBlock } from '../paragraphs.ts'
import type { Unpacking } from '../unpacking.ts'
import { DocFile, type Properties, type Stretch } from './doc-file.ts'
import { type DocRunStyle, DocStyles, formFieldAt } from './doc-styles.ts'
import { storedPicture } from './stored-picture.ts'

const table = {
  isIn: 0x2416,
  depth: 0x6649,
  endsRow: 0x2417,
  endsInnerCell: 0x244b,
  endsInnerRow: 0x244c,
  cells: 0xd608,
  isHeader: 0x3404,
}
const marks = {
  data: '\x01',
  cellEnd: '\x07',
  fieldBegin: '\x13',
  fieldSeparate: '\x14',
  fieldEnd: '\x15',
}
const characters = new Map([
  ['\t', '\t'],
  ['\v', '\n'],
  ['\x0e', '\n'],
  ['\x1e', '-'],
])

interface Doc {
  file: DocFile
  styles: DocStyles
  /** Notes and text boxes, by the position in the body that they belong to. */
  anchored: Map<number, Block[]>
  objects: EmbeddedObjects
  /** Where the embedded objects are. */
  pool?: Storage
}

/** A Word 97-2003 file, read in the same order as a .docx. */
export function readDoc(storage: Storage, unpacking: Unpacking, objects: EmbeddedObjects): Part[] {
  const file = new DocFile(storage, unpacking)

  const doc: Doc = {
    file,
    styles: new DocStyles(file),
    anchored: new Map(),
    objects,
    pool: storage.storage('ObjectPool'),
  }
  const read = (...which: Parameters<DocFile['stretches']>): Block[] =>
    new Story(doc).read(file.stretches(...which))

  for (const [story, places] of [
    ['footnotes', 'footnoteMarks'],
    ['endnotes', 'endnoteMarks'],
  ] as const) {
    const notes = file.ranges(story, 0)
    for (const [index, { start }] of file.ranges(places, 2).entries()) {
      if (notes[index]) doc.anchored.set(start, read(story, notes[index]))
    }
  }
  const shapes = new Map(
    file.ranges('shapes', 26).map(({ start, record }) => [record.readUInt32LE(), start]),
  )
  // The last is a spare. A box in a group of shapes has no place of its own, and follows the body.
  const looseBoxes = file
    .ranges('textBoxes', 22)
    .slice(0, -1)
    .flatMap((box) => {
      const place = shapes.get(box.record.readUInt32LE(14))
      if (place === undefined) return read('textBoxes', box)
      doc.anchored.set(place, read('textBoxes', box))
      return []
    })
  // The first six are the lines that set notes apart.
  const margins = file
    .ranges('margins', 0)
    .slice(6)
    .map((range) => read('margins', range))
  const body = new Story(doc)
  const blocks = body.read(file.stretches('body')).concat(looseBoxes, distinctMargins(margins))
  return [{ metadata: {}, blocks, pictures: body.pictures }]
}

class Story {
  readonly pictures: PastedPicture[] = []
  readonly #doc: Doc
  readonly #fields = new Fields()
  readonly #tables = new TableCollector()
  #runs: Run[] = []
  #anchored: Block[] = []
  /** The result of an object's field is a preview of it. */
  #isInPreview = false

  constructor(doc: Doc) {
    this.#doc = doc
  }

  read(stretches: Iterable<Stretch>): Block[] {
    const { styles, anchored } = this.#doc
    // A paragraph's style is known only at its end, and its runs inherit from it.
    let open: Stretch[] = []
    const close = (ending: string, record: Buffer): void => {
      const { level, paragraph, characters: inherited } = styles.ofParagraph(record)
      let isMarkHidden = false
      for (const { start, text, characters } of open) {
        const style = styles.ofRun(characters, inherited)
        for (const { 0: piece, index } of text.matchAll(/[\0-\x1f]|[^\0-\x1f]+/g)) {
          this.#anchor(anchored.get(start + index))
          this.#add(piece, style)
        }
        isMarkHidden = style.isHidden === true
      }
      open = []
      const endsRow = isSet(paragraph, table.endsRow) || isSet(paragraph, table.endsInnerRow)
      const isGone = endsRow || ((isMarkHidden || ending === '\f') && this.#runs.length === 0)
      const blocks = isGone
        ? []
        : paragraphBlock(this.#runs, { level, ...styles.nextMarker(paragraph) })
      this.#place(blocks.concat(this.#anchored), paragraph, endsRow, ending)
      this.#runs = []
      this.#anchored = []
    }

    for (const stretch of stretches) {
      for (const { 0: text, index } of stretch.text.matchAll(
        /[^\r\x07\f]*[\r\x07\f]|[^\r\x07\f]+/g,
      )) {
        open.push({ ...stretch, start: stretch.start + index, text })
        if (/[\r\x07\f]/.test(text.slice(-1))) close(text.slice(-1), stretch.paragraph)
      }
    }
    close('', Buffer.alloc(0))
    if (this.#fields.isInInstruction)
      this.#doc.objects.leaveOut('Some text', 'It lies in a field that is never closed.')
    return this.#tables.finish()
  }

  #place(blocks: Block[], properties: Properties, endsRow: boolean, ending: string): void {
    const depth =
      properties.get(table.depth)?.readInt32LE() ?? Number(isSet(properties, table.isIn))
    if (endsRow)
      return this.#tables.endRow(
        depth,
        edgesOf(properties.get(table.cells)),
        isSet(properties, table.isHeader),
      )
    this.#tables.add(depth, blocks)
    if (ending === marks.cellEnd || isSet(properties, table.endsInnerCell))
      this.#tables.endCell(depth)
  }

  #add(piece: string, style: DocRunStyle): void {
    const fields = this.#fields
    if (piece === marks.fieldBegin) fields.begin()
    else if (piece === marks.fieldEnd) {
      this.#isInPreview = false
      this.#show(fields.end(), style)
    } else if (piece === marks.fieldSeparate) {
      this.#isInPreview = /^\s*(EMBED|CONTROL)\b/.test(fields.instruction)
      const isObject = /^\s*EMBED\b/.test(fields.instruction) && !style.isHidden
      if (/^\s*CONTROL\b/.test(fields.instruction)) this.#doc.objects.leaveOutControl()
      fields.separate()
      const object = isObject
        ? this.#doc.objects.read(this.#doc.pool?.storage(`_${style.data}`))
        : []
      if (typeof object === 'string') this.#show(equationAfter(this.#runs, object), {})
      else this.#anchor(object)
    } else if (
      piece === marks.data &&
      style.data !== undefined &&
      /FORM(CHECKBOX|DROPDOWN)/.test(fields.instruction)
    ) {
      this.#runs.push({ text: formFieldAt(this.#doc.file.data, style.data) })
    } else if (piece === marks.data) this.#addPicture(style)
    else if (piece < ' ') this.#show(characters.get(piece) ?? '', style)
    else if (fields.isInInstruction) fields.instruct(piece)
    else this.#show(style.symbol?.repeat(piece.length) ?? shownIn(piece, style.font), style)
  }

  /** Its record in the data stream starts with its own length. */
  #addPicture({ data: at, isHidden }: DocRunStyle): void {
    const { data } = this.#doc.file
    if (isHidden || this.#isInPreview || this.#fields.isInInstruction) return
    if (at === undefined || at + 4 > data.length) return
    this.pictures.push(storedPicture(at, data.subarray(at, at + data.readUInt32LE(at))))
  }

  #show(text: string, { position, nudge, struck, isHidden }: DocRunStyle): void {
    if (text && !isHidden && !this.#fields.isInInstruction)
      this.#runs.push({ text, position, nudge, struck, link: this.#fields.link })
  }

  #anchor(blocks: Block[] | undefined): void {
    if (blocks) this.#anchored = this.#anchored.concat(blocks)
  }
}

function isSet(properties: Properties, code: number): boolean {
  return Boolean(properties.get(code)?.[0])
}

/** A row's definition holds the number of its cells, their edges, and 20 bytes about each. */
function edgesOf(definition: Buffer | undefined): CellEdges[] {
  const count = definition?.[0] ?? 0
  if (!definition || definition.length < 3 + count * 2) return []
  const flagsOf = (cell: number): number =>
    cell < 0 ? 0 : (definition[3 + count * 2 + cell * 20] ?? 0)
  return Array.from({ length: count }, (_, cell) => ({
    left: definition.readInt16LE(1 + cell * 2),
    right: definition.readInt16LE(3 + cell * 2),
    joins:
      (flagsOf(cell) & 0x60) === 0x20
        ? 'above'
        : (flagsOf(cell) & 3) === 2 && flagsOf(cell - 1) & 3
          ? 'left'
          : undefined,
  }))
}
