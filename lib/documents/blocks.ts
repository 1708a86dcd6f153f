import type { Metadata, TextNodeInit } from './document.ts'
import type { Table } from './formats/table.ts'

/** A stretch of text that is marked in one way. */
export interface Run {
  text: string
  /** Raised or lowered, as in 10⁶ and H₂O. */
  position?: 'superscript' | 'subscript'
  /** Moved only a little, which may just as well be to line it up. */
  nudge?: Run['position']
  struck?: boolean
  /** The address that the text links to. */
  link?: string
}

/** A cell stands once in its grid, at its top left corner, as in HTML. */
export interface GridCell {
  runs: Run[]
  columnSpan?: number
  rowSpan?: number
}

export type Block =
  | { kind: 'heading'; level: number; runs: Run[] }
  | { kind: 'paragraph'; runs: Run[] }
  /** `marker` is what the reader sees before the item, such as `4.2` or `•`. `depth` counts from 0. */
  | { kind: 'item'; marker: string; depth: number; runs: Run[] }
  /** Without `headerRows`, the header is found from what the cells hold. */
  | { kind: 'table'; rows: GridCell[][]; headerRows?: number }
  /** The table of a sheet or a CSV file, which can be calculated with. */
  | { kind: 'records'; table: Table }
  /** Code and Markdown, whose every space is kept. */
  | { kind: 'verbatim'; text: string; heading?: { level: number; title: string } }

/** A picture in a document or on a slide, which may show text. */
export interface PastedPicture {
  /** Its name within the file, whose extension tells its format. */
  name: string
  open(): Buffer
}

/** A page, slide or sheet, or a whole file that has none. */
export interface Part {
  /** Where it is and how it was read, such as `page_number` and `ocr`. */
  metadata: Metadata
  blocks: Block[]
  /** They are read by OCR once the reader is done. */
  pictures?: PastedPicture[]
  /** What stands between its blocks. Default: an empty line. */
  separator?: string
  /** What a record of a JSON file says about the document that it becomes. */
  document?: Pick<TextNodeInit, 'id_' | 'excludedEmbedMetadataKeys'>
}

export function paragraph(text: string): Block {
  return { kind: 'paragraph', runs: [{ text }] }
}
