import type { Parent, PhrasingContent, Root, RootContent } from 'mdast'
import { citationPattern } from '../../../lib/protocol/citation.ts'
import { codeSpan, scanLines } from './blocks.ts'

/** The ids that a text cites outside code, each once, in order of first use. */
export function citedIds(markdown: string): string[] {
  if (!markdown.includes('[citation:')) return []
  const prose = scanLines(markdown)
    .filter((line) => !line.isLiteral)
    .map((line) => line.text.replace(codeSpan, ''))
    .join('\n')
  return [...new Set(Array.from(prose.matchAll(citationPattern), (match) => match[1] ?? ''))]
}

/** Hides a citation whose end has not arrived yet. */
export function withoutPartialCitation(markdown: string): string {
  const start = markdown.lastIndexOf('[')
  const tail = markdown.slice(start)
  const isPartial = '[citation:'.startsWith(tail) || /^\[citation:\s?[^\s\]]{0,200}$/.test(tail)
  return start >= 0 && isPartial ? markdown.slice(0, start) : markdown
}

function citation(id: string): PhrasingContent {
  return { type: 'emphasis', children: [], data: { hName: 'data', hProperties: { value: id } } }
}

function splitText(text: string): PhrasingContent[] {
  const pieces = text.split(citationPattern)
  return pieces.map((piece, index) => {
    if (index % 2 === 1) return citation(piece)
    return { type: 'text', value: index < pieces.length - 1 ? piece.replace(/ $/, '') : piece }
  })
}

function replaceCitations(node: RootContent): RootContent[] {
  if (node.type === 'text') return splitText(node.value)
  if (node.type === 'link') {
    // Some prompts ask for `[citation:id]()`.
    const [label] = node.children
    const isCitation = label?.type === 'text' && /^citation:\s?\S+$/.test(label.value)
    return isCitation ? splitText(`[${label.value}]`) : [node]
  }
  if ('children' in node) replaceInChildren(node)
  return [node]
}

function replaceInChildren(parent: Parent): void {
  parent.children = parent.children.flatMap(replaceCitations)
}

/** A remark plugin that turns `[citation:id]` into `<data value="id">`. */
export function remarkCitations(): (tree: Root) => void {
  return replaceInChildren
}
