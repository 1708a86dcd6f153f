import { splitCitations } from '@/lib/protocol/citation.ts'
import type { SourceNode } from '@/lib/protocol/parts.ts'
import type { Artifact } from '../canvas/artifact.ts'
import { appendNumbers, numberedText, sourceLine } from '../markdown/numbered-text.ts'
import { t } from '../text/text.ts'

/** The text in which an artifact's citations are looked for, as Markdown. Code has none. */
export function citingText({ kind, language, text }: Artifact): string {
  if (kind !== 'document') return ''
  if (language !== 'html') return text
  const prose = text.split(notProse).filter((_, index) => index % 3 === 0)
  const pieces = prose.flatMap(splitCitations)
  return pieces.flatMap((piece) => (typeof piece === 'string' ? [] : piece.text)).join(' ')
}

/** An artifact's text for use outside the page: citations are numbers, and their sources follow. */
export function portableText({ kind, language, text }: Artifact, cited: SourceNode[]): string {
  if (kind !== 'document') return text
  return language === 'html' ? numberedHtml(text, cited) : numberedText(text, cited)
}

/** Splitting by it gives prose, such an element and its name in turn. */
const notProse = /(<(script|style|textarea|code)\b[^]*?<\/\2>)/i

function numberedHtml(html: string, cited: SourceNode[]): string {
  const numbered = (prose: string): string =>
    splitCitations(prose).reduce<string>(
      (before, piece) =>
        typeof piece === 'string' ? before + piece : appendNumbers(before, piece, cited),
      '',
    )
  const body = html
    .split(notProse)
    .map((piece, index) => [numbered(piece), piece, ''][index % 3])
    .join('')
  if (cited.length === 0) return body
  const items = cited.map((source) => `<li>${escaped(sourceLine(source))}</li>`)
  const list = `\n<p>${escaped(t('Sources:'))}</p>\n<ol>${items.join('')}</ol>\n`
  const end = body.search(/<\/body>(?![^]*<\/body>)/i)
  return end < 0 ? body + list : body.slice(0, end) + list + body.slice(end)
}

function escaped(text: string): string {
  return text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`)
}
