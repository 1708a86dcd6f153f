import type { SourceNode } from '../../../lib/protocol/parts.ts'
import { sourceLocation, sourceName } from '../sources/source-nodes.ts'
import { scanLines } from './scan-lines.ts'
import type { Piece } from './scan-prose.ts'

/** Markdown for use outside the page: citations become `[1]`, and their sources follow. */
export function numberedText(markdown: string, cited: SourceNode[]): string {
  const append = (before: string, { source, citation }: Piece): string => {
    if (!citation) return before + source
    const numbers = citation.ids.map((id) => cited.findIndex((each) => each.id === id) + 1)
    const marks = numbers.filter(Boolean).map((number) => ` [${number}]`)
    if (marks.length === 0 && citation.fallback) return before + citation.fallback
    return before.replace(/ $/, '') + marks.join('')
  }
  const text = scanLines(markdown)
    .map(({ pieces }) => pieces.reduce(append, ''))
    .join('\n')
  const sources = cited.map((source, index) =>
    [`${index + 1}. ${sourceName(source)}`, sourceLocation(source)].filter(Boolean).join(', '),
  )
  return sources.length === 0 ? text : `${text}\n\nSources:\n\n${sources.join('\n')}`
}
