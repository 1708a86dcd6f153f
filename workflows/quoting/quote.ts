import type { TextNode } from 'flowhost'
import { excerpt } from './excerpt.ts'
import { inertText } from './inert-text.ts'
import { fromRecord } from './record.ts'

const maxLength = 900

/** Fences, rules, heading underlines and the dashes under a table's header. */
const decoration = /^\s*(?:(?:```|~~~).*|[\s|:=*_-]{3,})$/

const isJson = (name: unknown): boolean => /\.(json|jsonl|ndjson)$/i.test(String(name))

/** Where a passage comes from, such as `handbook.pdf, page 3`, as inert Markdown. */
export function placeOf({ metadata, sourceId }: TextNode): string {
  const { file_name, page_number, slide_number, sheet, row_start, row_end } = metadata
  const unit = isJson(file_name) ? 'record' : 'row'
  const rows = row_start === row_end ? `${unit} ${row_start}` : `${unit}s ${row_start}–${row_end}`
  const place = [
    file_name ?? metadata.title ?? sourceId ?? 'Document',
    sheet,
    page_number && `page ${page_number}`,
    slide_number && `slide ${slide_number}`,
    row_start && rows,
  ]
  return inertText(place.filter(Boolean).join(', '))
}

/** The part of a passage that bears on `query`, as a block quote that holds only inert text. */
export function quote({ text, metadata }: TextNode, query: string): string {
  const name = String(metadata.file_name)
  if (isJson(name))
    return asBlockQuote(fromRecord(excerpt(text.trim(), query, maxLength, 'sentence'), query))
  const isRows = metadata.row_start !== undefined
  const source = isRows ? text.replaceAll(' | ', ' · ') : text
  const lines = excerpt(source.trim(), query, maxLength, isRows ? 'line' : 'sentence').split(
    /\r\n?|\n/,
  )

  const markdown = /\.(md|mdx|markdown)$/i.test(name)
    ? lines.flatMap(fromMarkdown)
    : withLineBreaks(lines.map(listed), /\.pdf$/i.test(name))
  return asBlockQuote(markdown)
}

function asBlockQuote(lines: string[]): string {
  const body = lines
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim()
  return body.replace(/^/gm, '> ').replace(/^> $/gm, '>')
}

/** Two spaces keep a line's end. In a PDF, one in the middle of a sentence is only a wrap. */
function withLineBreaks(lines: string[], isWrapped: boolean): string[] {
  return lines.map((line, index) => {
    const next = lines[index + 1]
    const flows = !line || !next || (isWrapped && /^\p{Ll}/u.test(next))
    return flows ? line : `${line}  `
  })
}

/** A list stays a list. */
function listed(line: string): string {
  const [, bullet, number, item] = /^\s*(?:([-*+•])|(\d{1,9})[.)])\s+(\S.*)/.exec(line) ?? []
  return item ? `${bullet ? '-' : `${number}.`} ${inertText(item)}` : inertText(line)
}

/** Markdown's own marks would be noise once escaped, so only its words and outline are kept. */
function fromMarkdown(line: string): string[] {
  if (decoration.test(line)) return line.includes('|') ? [] : ['']
  const words = line
    .replace(/^(?:\s*>)+/, '')
    .replace(/!?\[([^[\]]*)\]\([^()]*\)/g, '$1')
    .replace(/(?<![\w*])(\*{1,3}|_{1,3})(?=[^\s*_])([^*_]*[^\s*_])\1(?![\w*])/g, '$2')
    .replace(/`([^`]+)`/g, '$1')

  const heading = /^\s*#{1,6}\s+(\S.*)/.exec(words)?.[1]
  if (heading) return ['', `**${inertText(heading)}**`, '']
  const cells = /^\s*\|(.*)\|\s*$/.exec(words)?.[1]?.split('|')
  return [cells ? `${inertText(cells.join(' · '))}  ` : listed(words)]
}
