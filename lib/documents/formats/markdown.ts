import type { Block, Part } from '../blocks.ts'
import { readHtml } from './html/html.ts'

type Heading = { level: number; title: string }

/**
 * Markdown is kept as it is written, and cut at its headings. The exceptions would mislead as
 * source: a list whose items are all numbered 1, and a table in HTML.
 */
export function readMarkdown(text: string): Part[] {
  const lines = text.split('\n')
  const frontMatterEnd =
    lines[0]?.trim() === '---'
      ? lines.findIndex((line, index) => index > 0 && line.trim() === '---')
      : -1
  const blocks: Block[] = []
  const renumber = listRenumbering()
  let fence: string | undefined

  for (let index = 0; index < lines.length; index += 1) {
    const line = lines[index] ?? ''
    const marker = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1]
    const isLiteral = index <= frontMatterEnd || fence !== undefined || marker !== undefined
    if (fence === undefined) fence = marker
    else if (marker?.startsWith(fence) && line.trim() === marker) fence = undefined

    const tableEnd = isLiteral ? undefined : htmlTableEnd(lines, index)
    if (isLiteral) blocks.push({ kind: 'verbatim', text: line })
    else if (tableEnd === undefined)
      blocks.push({ kind: 'verbatim', text: renumber(line), heading: headingAt(lines, index) })
    else {
      for (const block of readHtml(lines.slice(index, tableEnd + 1).join('\n'))) blocks.push(block)
      index = tableEnd
    }
  }
  return [{ metadata: {}, blocks, separator: '\n' }]
}

function headingAt(lines: string[], index: number): Heading | undefined {
  const line = lines[index]?.trimEnd() ?? ''
  const [, hashes, title] = /^ {0,3}(#{1,6})[ \t](.+)/.exec(line) ?? []
  if (hashes && title) return { level: hashes.length, title: title.replace(/\s#+$/, '') }

  const underline = /^(={2,}|-{2,})\s*$/.exec(lines[index + 1] ?? '')?.[1]
  if (!underline || !/^[^\s|>*-]/.test(line) || lines[index - 1]?.trim()) return undefined
  return { level: underline.startsWith('=') ? 1 : 2, title: line }
}

/** The last line of the table that starts at `start`. One that is never closed ends at a heading. */
function htmlTableEnd(lines: string[], start: number): number | undefined {
  if (!/^ {0,3}<table[\s>]/i.test(lines[start] ?? '')) return undefined
  let depth = 0
  for (let index = start; index < lines.length; index += 1) {
    if (/^#{1,6} /.test(lines[index] ?? '')) return index - 1
    for (const [, slash] of lines[index]?.matchAll(/<(\/?)table\b/gi) ?? []) depth += slash ? -1 : 1
    if (depth <= 0) return index
  }
  return lines.length - 1
}

/** Gives each line back, with the number that a renderer would show if it repeats the list's first. */
function listRenumbering(): (line: string) => string {
  let open: { indent: number; first: number; count: number }[] = []
  return (line) => {
    const indent = line.search(/\S/)
    if (indent < 0) return line
    const [, digits] = /^\s*(\d{1,9})[.)]\s/.exec(line) ?? []
    const list = open.find((each) => each.indent === indent)
    open = open.filter((each) => each.indent < indent)
    if (digits === undefined) return line
    const written = Number(digits)
    const count = list?.first === written ? list.count + 1 : written
    open.push({ indent, first: list?.first ?? written, count })
    return count === written ? line : line.replace(digits, String(count))
  }
}
