import { constants, inflateSync, type ZlibOptions } from 'node:zlib'
import type { Block, Part, PastedPicture } from '../../blocks.ts'
import type { Storage } from '../compound-file.ts'
import type { EmbeddedObjects } from '../embedded-objects.ts'
import { type EdgedCell, tableFromEdges } from '../grid.ts'
import { linkedTo } from '../paragraphs.ts'
import { type Box, groupOf, type Shape, slidePart } from '../slide.ts'
import type { Unpacking } from '../unpacking.ts'
import { beforeNul } from './cursor.ts'
import {
  bodyOf,
  childrenOf,
  currentRecords,
  findAll,
  type PptRecord,
  recordAt,
  types,
} from './ppt-records.ts'
import { textBlocks, type TextContext } from './ppt-text.ts'

const titleKinds = [0, 6]
const placeholders = { date: 7, number: 8, footer: 9, header: 10 }
const options = { isTable: 0x39f, picture: 0x104 }
/** This format's pictures are not taken out. With no extension, this one is reported as unreadable. */
const unreadPicture: PastedPicture = { name: 'picture', open: () => Buffer.alloc(0) }

/** A slide in the deck's list, which also holds the texts of its placeholders. */
interface Entry {
  id: number
  recordId: number
  texts: PptRecord[][]
}

interface Slide extends TextContext {
  texts: PptRecord[][]
  /** How the text with this index in `texts` is numbered. */
  numbersOf(index: number): Buffer | undefined
  object(id: number): Block[]
}

/** A PowerPoint 97-2003 file, read in the same order as a .pptx. */
export function readPpt(storage: Storage, unpacking: Unpacking, objects: EmbeddedObjects): Part[] {
  const stream = storage.stream('PowerPoint Document') ?? Buffer.alloc(0)
  const { documentId, places } = currentRecords(stream, storage.stream('Current User'))
  const load = (id: number | undefined): PptRecord | undefined => {
    const place = places.get(id ?? -1)
    const record = place === undefined ? undefined : recordAt(stream, place)
    // Many slides can claim the same record.
    unpacking.spend(record?.body.length ?? 0)
    return record
  }
  const deck = load(documentId)
  const fonts = findAll(deck, types.font).map(({ body }) =>
    beforeNul(body.toString('utf16le', 0, 64)),
  )
  const links = new Map(
    findAll(deck, types.hyperlink).map((link) => [
      bodyOf(link, types.hyperlinkInfo)?.readUInt32LE(),
      addressOf(link),
    ]),
  )
  const stored = new Map(
    findAll(deck, types.objectInfo).map(({ body }) => [
      body.readUInt32LE(8),
      body.readUInt32LE(16),
    ]),
  )
  const numberings = findAll(deck, types.numberingHeader, types.numbering)
  const numbers = new Map(
    numberings.flatMap(({ type, instance, body }, index) =>
      type === types.numberingHeader
        ? [[`${body.readUInt32LE()} ${instance}`, numberings[index + 1]?.body] as const]
        : [],
    ),
  )
  const object = (id: number): Block[] => {
    // The others are films and sounds.
    if (!stored.has(id)) return []
    const record = load(stored.get(id))
    return objects.blocksOf(
      record?.instance
        ? unpacking.inflate(record.body.subarray(4), inflateUnfinished)
        : record?.body,
    )
  }
  const shapesOf = (
    page: PptRecord | undefined,
    { id, texts }: Entry,
    unwanted: number[],
  ): Shape[] => {
    const slide = {
      fonts,
      links,
      texts,
      object,
      numbersOf: (index: number) => numbers.get(`${id} ${index}`),
    }
    return shapesIn(findAll(page, types.group)[0], slide, unwanted)
  }

  const notes = new Map(entriesOf(deck, 2).map((entry) => [entry.id, entry]))
  return entriesOf(deck, 0).map((entry, index) => {
    const page = load(entry.recordId)
    const note = notes.get(bodyOf(page, types.slideInfo)?.readUInt32LE(16) ?? 0)
    const spoken = note ? shapesOf(load(note.recordId), note, Object.values(placeholders)) : []
    const shapes = shapesOf(page, entry, [placeholders.date, placeholders.number])
    const said = spoken.flatMap(({ blocks }) => blocks)
    return { ...slidePart(index, shapes, said), pictures: hasPicture(page) ? [unreadPicture] : [] }
  })
}

/** PowerPoint may leave the end mark off a packed object. */
function inflateUnfinished(packed: Buffer, options: ZlibOptions): Buffer {
  return inflateSync(packed, { ...options, finishFlush: constants.Z_SYNC_FLUSH })
}

function addressOf(link: PptRecord): string | undefined {
  const target = findAll(link, types.string)
    .find(({ instance }) => instance === 1)
    ?.body.toString('utf16le')
  return /^\w+:/.test(target ?? '') ? target : undefined
}

/** List 0 holds the slides, and list 2 the pages of notes. */
function entriesOf(deck: PptRecord | undefined, list: number): Entry[] {
  const entries: Entry[] = []
  for (const record of childrenOf(
    findAll(deck, types.slideList).find(({ instance }) => instance === list),
  )) {
    const { type, body } = record
    if (type === types.slideEntry)
      entries.push({ id: body.readUInt32LE(12), recordId: body.readUInt32LE(), texts: [] })
    else if (type === types.textHeader) entries.at(-1)?.texts.push([record])
    else entries.at(-1)?.texts.at(-1)?.push(record)
  }
  return entries
}

/** The first shape of a group stands for the group itself. */
function shapesIn(group: PptRecord | undefined, slide: Slide, unwanted: number[]): Shape[] {
  return childrenOf(group)
    .slice(1)
    .flatMap((shape): Shape | Shape[] => {
      if (shape.type === types.group) {
        const [frame] = childrenOf(shape)
        const members = shapesIn(shape, slide, unwanted)
        return {
          blocks: isTable(frame) ? [tableOf(members)] : groupOf(members).blocks,
          box: boxOf(frame),
        }
      }
      if (unwanted.includes(bodyOf(shape, types.placeholder)?.[4] ?? 0)) return []
      const objectId = bodyOf(shape, types.objectLink)?.readUInt32LE()
      if (objectId !== undefined) return { blocks: slide.object(objectId), box: boxOf(shape) }
      const [textBox] = findAll(shape, types.textBox)
      const index = bodyOf(textBox, types.outlineLink)?.readUInt32LE()
      const records = index === undefined ? childrenOf(textBox) : (slide.texts[index] ?? [])
      const numbers = index === undefined ? bodyOf(shape, types.numbering) : slide.numbersOf(index)
      const action = bodyOf(findAll(shape, types.shapeData)[0], types.actionInfo)
      const address = action && slide.links.get(action.readUInt32LE(4))
      return {
        blocks: linkedTo(address, textBlocks(records, numbers, slide)),
        box: boxOf(shape),
        isTitle: titleKinds.includes(records[0]?.body[0] ?? -1),
      }
    })
}

function boxOf(shape: PptRecord | undefined): Box | undefined {
  const [anchor] = findAll(shape, types.anchor, types.childAnchor)
  if (!anchor) return undefined
  const bytes = anchor.body.length < 16 ? 2 : 4
  const [first = 0, second = 0, right = 0, bottom = 0] = [0, 1, 2, 3].map((at) =>
    anchor.body.readIntLE(at * bytes, bytes),
  )
  return anchor.type === types.anchor
    ? { top: first, left: second, right, bottom }
    : { left: first, top: second, right, bottom }
}

function isTable(frame: PptRecord | undefined): boolean {
  return findAll(frame, types.moreOptions).some((list) => hasOption(list, options.isTable))
}

/** The preview of an embedded object does not count. */
function hasPicture(page: PptRecord | undefined): boolean {
  return findAll(page, types.shape).some(
    (shape) =>
      !bodyOf(shape, types.objectLink) &&
      findAll(shape, types.options).some((list) => hasOption(list, options.picture)),
  )
}

function hasOption({ instance: count, body }: PptRecord, option: number): boolean {
  return Array.from({ length: count }, (_, at) => body.readUInt16LE(at * 6) & 0x3fff).includes(
    option,
  )
}

/** A table is a group with a rectangle for each cell, and flat ones for its borders. */
function tableOf(shapes: Shape[]): Block {
  const cells = shapes
    .flatMap(({ blocks, box }) =>
      box && box.right > box.left && box.bottom > box.top ? { blocks, ...box } : [],
    )
    .sort((a, b) => a.left - b.left)
  const tops = [...new Set(cells.map(({ top }) => top))].sort((a, b) => a - b)
  const rows = tops.map((line) => ({
    cells: cells
      .filter(({ top, bottom }) => top === line || (top < line && line < bottom - 2))
      .map((cell): EdgedCell => (cell.top < line ? { ...cell, joins: 'above' } : cell)),
  }))
  return tableFromEdges(rows, 2)
}
