import { type Fence, fenceOpenedBy } from './fence.ts'
import { type Piece, plain, type Prose, scanProse } from './scan-prose.ts'

export interface Line {
  pieces: Piece[]
  /** Inside a fenced or indented code block. */
  isCode: boolean
  /** Markdown cut before this line renders the same as it does whole. */
  startsBlock: boolean
}

/** A footnote holds indented lines as a list item does. */
const listItem = /^\s*(?:[-+*]|\d{1,9}[.)]|\[\^[^\]]+\]:)(?:\s|$)/
const delimiterRow = /^(?=.*\|)(?=.*-)[\s>|:-]+$/

function lineAt(text: string, start: number): string {
  const end = text.indexOf('\n', start)
  return text.slice(start, end < 0 ? undefined : end)
}

function cellCount(row: string): number {
  return row.replace(/^[\s>]*\|?|\|\s*$/g, '').split(/(?<!\\)\|/).length
}

/** Bars in maths and code stay there, unless the row needs them to have enough cells. */
function scanRow(text: string, start: number, columns: number): Prose {
  const row = scanProse(text, start, 'kept')
  const cells = cellCount(row.pieces.map(({ markdown }) => markdown).join(''))
  const needsBars = cells < columns && cellCount(lineAt(text, start)) === columns
  return needsBars ? scanProse(text, start, 'end-cells') : row
}

/** A quick pass that finds code, maths, citations and blocks without the cost of parsing. */
export function scanLines(markdown: string): Line[] {
  const text = markdown.replaceAll('\r\n', '\n')
  const lines: Line[] = []
  let fence: Fence | undefined
  let isInList = false
  let isAfterBlank = false
  let columns = 0
  for (let start = 0; start <= text.length;) {
    const line = lineAt(text, start)
    let isCode = true
    let startsBlock = false
    if (fence?.endsBefore(line)) fence = undefined
    if (fence) {
      if (fence.isClosedBy(line)) fence = undefined
    } else {
      const isItem = listItem.test(line)
      startsBlock = isAfterBlank && /^\S/.test(line) && !(isInList && isItem)
      // Indented code cannot interrupt a paragraph.
      const mayBeCode: boolean = !isInList && (isAfterBlank || (lines.at(-1)?.isCode ?? true))
      const isIndentedCode: boolean = mayBeCode && /^(?: {4}|\t)/.test(line)
      isInList = (isItem && !isIndentedCode) || (isInList && !startsBlock)
      isAfterBlank = line.trim() === ''
      if (!isIndentedCode) fence = fenceOpenedBy(line)
      isCode = isIndentedCode || fence !== undefined
    }

    const next = lineAt(text, start + line.length + 1)
    if (isCode || !line.includes('|')) columns = 0
    else if (columns === 0 && delimiterRow.test(next)) columns = cellCount(next)

    let read: Prose = { pieces: [plain(line)], end: start + line.length }
    if (!isCode)
      read = columns > 0 ? scanRow(text, start, columns) : scanProse(text, start, 'no-table')
    lines.push({ pieces: read.pieces, isCode, startsBlock })
    start = read.end + 1
  }
  return lines
}
