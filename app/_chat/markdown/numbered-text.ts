import type { Citation } from '../../../lib/protocol/citation.ts'
import type { SourceNode } from '../../../lib/protocol/parts.ts'
import { sourceLocation, sourceName } from '../sources/source-nodes.ts'
import { t } from '../text/text.ts'
import { scanLines } from './scan-lines.ts'
import type { Piece } from './scan-prose.ts'

/** Markdown for use outside the page: citations become `[1]`, and their sources follow. */
export function numberedText(markdown: string, cited: SourceNode[]): string {
  const append = (before: string, { source, citation }: Piece): string =>
    citation ? appendNumbers(before, citation, cited) : before + source
  const text = scanLines(markdown)
    .map(({ pieces }) => pieces.reduce(append, ''))
    .join('\n')
  const sources = cited.map((source, index) => `${index + 1}. ${literal(sourceLine(source))}`)
  return sources.length === 0 ? text : `${text}\n\n${t('Sources:')}\n\n${sources.join('\n')}`
}

/** `before`, and then the numbers of the sources that a citation names. */
export function appendNumbers(before: string, citation: Citation, cited: SourceNode[]): string {
  const numbers = citation.ids.map((id) => cited.findIndex((each) => each.id === id) + 1)
  const marks = numbers.filter(Boolean).map((number) => ` [${number}]`)
  if (marks.length === 0 && citation.fallback) return before + citation.fallback
  return before.replace(/ $/, '') + marks.join('')
}

/** A source's name and place, and its address if that means anything outside this server. */
export function sourceLine(source: SourceNode): string {
  const name = sourceName(source)
  const address = /^https?:/.test(source.url) && source.url !== name && source.url
  return [name, sourceLocation(source), address].filter(Boolean).join(', ').replace(/\s+/g, ' ')
}

function literal(text: string): string {
  return text.replace(/[\\`*[\]<$]|\b_|_\b/g, '\\$&')
}
