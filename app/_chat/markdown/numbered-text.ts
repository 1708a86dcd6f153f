import { citationPattern } from '../../../lib/protocol/citation.ts'
import type { SourceNode } from '../../../lib/protocol/parts.ts'
import { sourceLocation, sourceName } from '../sources/source-nodes.ts'
import { codeSpan, scanLines } from './blocks.ts'

const codeOrCitation = new RegExp(`${codeSpan.source}| ?${citationPattern.source}`, 'g')

/** Markdown for use outside the page: citations become `[1]`, and their sources follow. */
export function numberedText(markdown: string, cited: SourceNode[]): string {
  const number = (match: string, ticks?: string, id?: string): string => {
    if (ticks) return match
    const index = cited.findIndex((source) => source.id === id)
    return index < 0 ? '' : ` [${index + 1}]`
  }
  const scanned = scanLines(markdown)
  const text = markdown
    .split(/\r?\n/)
    .map((line, index) => (scanned[index]?.isLiteral ? line : line.replace(codeOrCitation, number)))
    .join('\n')
  const sources = cited.map((source, index) =>
    [`${index + 1}. ${sourceName(source)}`, sourceLocation(source)].filter(Boolean).join(', '),
  )
  return sources.length === 0 ? text : `${text}\n\nSources:\n\n${sources.join('\n')}`
}
