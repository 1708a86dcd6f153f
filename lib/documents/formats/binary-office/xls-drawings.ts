import type { Block } from '../../blocks.ts'
import { oneLine } from '../../rendering/render-runs.ts'
import type { Storage } from '../compound-file.ts'
import type { EmbeddedObjects } from '../embedded-objects.ts'
import { checkbox } from '../inline/symbol-fonts.ts'
import { paragraphBlock } from '../paragraphs.ts'
import { type Font, runsIn, type Sheet } from '../sheets/sheet.ts'
import { type RichText, stretchesOf, type XlsRecord } from './xls-records.ts'

const types = { shape: 0xec, object: 0x5d, text: 0x1b6 }
const kinds = { textBox: 6, button: 7, checkbox: 11, radio: 12, comment: 25 }
const fields = { pictureFlags: 8, pictureSource: 9, box: 0x0a, checked: 0x12 }
const anchorHeader = Buffer.from('000010f012000000', 'hex')

export interface DrawingSources {
  /** Set for Excel 95, whose drawings are stored in another way. */
  codePage?: number
  fonts: Font[]
  storage: Storage
  objects: EmbeddedObjects
}

/** The text boxes and embedded objects of a sheet. Checkboxes go into the cells under them. */
export function readXlsDrawings(
  records: Iterable<XlsRecord>,
  sheet: Sheet,
  { codePage, fonts, storage, objects }: DrawingSources,
): Block[] {
  const drawn: Block[][] = []
  let anchor: Buffer | undefined
  let object: { kind: number; fields: Map<number, Buffer>; anchor?: Buffer } | undefined

  for (const { type, body, more } of records) {
    if (type === types.object && codePage) {
      if (body[4] === kinds.textBox) objects.leaveOut('A text box', 'Save the file as XLSX.')
    } else if (type === types.object) {
      object = { kind: body.readUInt16LE(4), fields: fieldsOf(body), anchor }
      const source = object.fields.get(fields.pictureSource)
      const flags = object.fields.get(fields.pictureFlags)?.[0] ?? 0
      if (flags & 0x10) objects.leaveOutControl()
      // The other pictures with a source show cells of the workbook.
      else if (source && source.length >= source.readUInt16LE() + 6) {
        const id = source.readUInt32LE(source.readUInt16LE() + 2).toString(16)
        drawn.push(objects.blocksOf(storage.storage(`MBD${id.padStart(8, '0')}`)))
      }
    } else if (type === types.text && object) {
      const text = textOf(body, more)
      if (object.kind === kinds.checkbox || object.kind === kinds.radio) {
        // LibreOffice gives both fields the number of the first.
        const state = object.fields.get(fields.checked) ?? object.fields.get(fields.box)
        const box = checkbox(state?.[0] === 1)
        const [left = 0, top = 0, bottom = 0] = [2, 6, 14].map((at) =>
          object?.anchor?.readUInt16LE(at),
        )
        sheet.prepend({ top, left, bottom }, `${box} ${oneLine(text.text)}`)
      } else if (object.kind !== kinds.comment && object.kind !== kinds.button) {
        drawn.push(paragraphBlock(runsIn(stretchesOf(text, fonts)), {}))
      }
    }
    // The next shape may start in what continues an object or its text.
    for (const piece of type === types.shape ? [body, ...more] : more) {
      const at = piece.lastIndexOf(anchorHeader)
      if (at >= 0 && at + 26 <= piece.length) anchor = piece.subarray(at + 8)
    }
  }
  return drawn.flat()
}

function fieldsOf(object: Buffer): Map<number, Buffer> {
  const found = new Map<number, Buffer>()
  for (let at = 0; at + 4 <= object.length;) {
    const end = at + 4 + object.readUInt16LE(at + 2)
    found.set(object.readUInt16LE(at), object.subarray(at + 4, end))
    at = end
  }
  return found
}

/** The text follows in records that each say how wide their characters are, and then its fonts. */
function textOf(header: Buffer, more: Buffer[]): RichText {
  const length = header.readUInt16LE(10)
  let [text, used] = ['', 0]
  for (let piece; text.length < length && (piece = more[used]); used += 1)
    text += piece.toString(piece[0] ? 'utf16le' : 'latin1', 1)
  const changes = Buffer.concat(more.slice(used)).subarray(0, header.readUInt16LE(12))
  return {
    text: text.slice(0, length),
    fonts: Array.from({ length: changes.length >> 3 }, (_, at) => [
      changes.readUInt16LE(at * 8),
      changes.readUInt16LE(at * 8 + 2),
    ]),
  }
}
