import { damaged, passwordProtected } from '../../skipped.ts'
import { Cursor } from './cursor.ts'

// The records of PowerPoint 97-2003, after Microsoft's specifications [MS-PPT] and [MS-ODRAW].

export const types = {
  slideInfo: 1007,
  slideEntry: 1011,
  objectLink: 3009,
  placeholder: 3011,
  outlineLink: 3998,
  textHeader: 3999,
  wideText: 4000,
  textStyles: 4001,
  narrowText: 4008,
  numbering: 4012,
  numberingHeader: 4015,
  font: 4023,
  string: 4026,
  objectInfo: 4035,
  hyperlinkInfo: 4051,
  hyperlink: 4055,
  linkedRange: 4063,
  slideList: 4080,
  actionInfo: 4083,
  tagData: 5003,
  group: 0xf003,
  shape: 0xf004,
  options: 0xf00b,
  textBox: 0xf00d,
  childAnchor: 0xf00f,
  anchor: 0xf010,
  shapeData: 0xf011,
  moreOptions: 0xf122,
}

export interface PptRecord {
  type: number
  instance: number
  isContainer: boolean
  body: Buffer
}

export function recordAt(stream: Buffer, at: number): PptRecord {
  const cursor = new Cursor(stream, at)
  const [head, type] = [cursor.word(), cursor.word()]
  const isContainer = (head & 15) === 15 || type === types.tagData
  return { type, instance: head >> 4, isContainer, body: cursor.bytes(cursor.long()) }
}

export function childrenOf(parent: PptRecord | undefined): PptRecord[] {
  const children: PptRecord[] = []
  const body = parent?.isContainer ? parent.body : Buffer.alloc(0)
  // Tags of other programs hold anything, so what does not fit ends the list.
  for (let at = 0; at + 8 <= body.length && at + 8 + body.readUInt32LE(at + 4) <= body.length;) {
    const child = recordAt(body, at)
    children.push(child)
    at += 8 + child.body.length
  }
  return children
}

/** The outermost records of these types. */
export function findAll(parent: PptRecord | undefined, ...wanted: number[]): PptRecord[] {
  return childrenOf(parent).flatMap((child) =>
    wanted.includes(child.type) ? child : findAll(child, ...wanted),
  )
}

export function bodyOf(parent: PptRecord | undefined, type: number): Buffer | undefined {
  return findAll(parent, type)[0]?.body
}

/** Each save appends to the file, and lists where the records that it changed now are. */
export function currentRecords(
  stream: Buffer,
  user: Buffer | undefined,
): { documentId: number; places: Map<number, number> } {
  if (!user || user.length < 20) throw damaged('it does not say where its slides are')
  if (user.readUInt32LE(12) === 0xf3d1c4df) throw passwordProtected()
  const places = new Map<number, number>()
  const saves = new Set([user.readUInt32LE(16)])
  for (const save of saves) {
    const { body } = recordAt(stream, save)
    const list = new Cursor(recordAt(stream, body.readUInt32LE(12)).body)
    while (list.left > 0) {
      const entry = list.long()
      for (let index = 0; index < entry >>> 20; index += 1) {
        const [id, place] = [(entry & 0xfffff) + index, list.long()]
        if (!places.has(id)) places.set(id, place)
      }
    }
    if (body.readUInt32LE(8) > 0) saves.add(body.readUInt32LE(8))
  }
  return { documentId: recordAt(stream, user.readUInt32LE(16)).body.readUInt32LE(16), places }
}
