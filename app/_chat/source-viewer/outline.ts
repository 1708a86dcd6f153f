// The readers give a file as plain text, with a line for each row and " | " between cells. This
// finds its shape again. It gives places in the text, not copies, so that marks keep theirs.
import type { ShownSection } from './excerpt.ts'
import type { TextRange } from './find-passage.ts'

export interface Row {
  cells: (TextRange | undefined)[]
}

export type Shape =
  | { kind: 'heading' | 'prose'; range: TextRange }
  | { kind: 'table'; columns?: string[]; rows: Row[] }

const bar = ' | '

/** The lines that are shown. A sheet's lines are records, such as "name: Ada | born: 1815". */
export function outlineOf(section: Omit<ShownSection, 'marks'>): Shape[] {
  const { text, metadata } = section
  const isSheet = metadata.row_start !== undefined
  const titles = String(metadata.heading_path ?? '').split(' > ')
  const shapes: Shape[] = []
  const lines = linesIn(text, section)
  const cellsAt = (index: number): TextRange[] => (lines[index] ? cut(text, lines[index], bar) : [])
  for (const [index, line] of lines.entries()) {
    const written = text.slice(line.start, line.end)
    const cells = cellsAt(index)
    const last = shapes.at(-1)
    const followsGap = text[line.start - 2] === '\n'
    const table = last?.kind === 'table' && !followsGap ? last : undefined

    const fields = isSheet ? fieldsIn(text, cells) : undefined
    if (fields && (table?.columns || cells.length > 1)) {
      const columns = table?.columns ?? []
      const row = placed(fields, columns)
      if (table?.columns) table.rows.push(row)
      else shapes.push({ kind: 'table', columns, rows: [row] })
    } else if (!isSheet && cells.length > 1 && (table || cellsAt(index + 1).length > 1)) {
      if (/^---( \| ---)+$/.test(written)) continue
      if (table) table.rows.push({ cells })
      else shapes.push({ kind: 'table', rows: [{ cells }] })
    } else if (last?.kind === 'prose') {
      if (written) last.range.end = line.end
    } else if (written) {
      const isHeading = titles.includes(written) && last?.kind !== 'table'
      shapes.push({ kind: isHeading ? 'heading' : 'prose', range: { ...line } })
    }
  }
  return shapes
}

function linesIn(text: string, { start, end }: TextRange): TextRange[] {
  const lineStart = text.lastIndexOf('\n', start) + 1
  const lineEnd = text.indexOf('\n', end)
  const from = start === 0 ? 0 : lineStart
  return cut(text, { start: from, end: lineEnd < 0 ? text.length : lineEnd }, '\n')
}

/** Lines are trimmed, so the bar of an empty first or last cell has lost one of its spaces. */
function cut(text: string, { start, end }: TextRange, separator: string): TextRange[] {
  const pattern = separator === bar ? /(?<=^| )\|(?= |$)/ : separator
  let at = start
  return text
    .slice(start, end)
    .split(pattern)
    .map((piece) => {
      const padding = separator === bar ? piece.length - piece.trimStart().length : 0
      const length = separator === bar ? piece.trim().length : piece.length
      const range = { start: at + padding, end: at + padding + length }
      at += piece.length + 1
      return range
    })
}

/** Nothing, unless the first cell names its column. One that does not is a value's own bar. */
function fieldsIn(text: string, cells: TextRange[]): [string, TextRange][] | undefined {
  const fields: [string, TextRange][] = []
  for (const { start, end } of cells) {
    const colon = text.slice(start, end).indexOf(': ')
    const last = fields.at(-1)
    if (colon > 0)
      fields.push([text.slice(start, start + colon), { start: start + colon + 2, end }])
    else if (last) last[1].end = end
    else return undefined
  }
  return fields
}

/** A record leaves out its empty cells, so columns are added as they turn up. */
function placed(fields: [string, TextRange][], columns: string[]): Row {
  const cells: Row['cells'] = []
  for (const [name, range] of fields) {
    const known = columns.findIndex((column, index) => column === name && !cells[index])
    cells[known < 0 ? columns.push(name) - 1 : known] = range
  }
  return { cells }
}
