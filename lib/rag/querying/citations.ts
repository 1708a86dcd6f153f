import { citationPattern } from '../../protocol/citation.ts'
import type { NodeWithScore } from '../../documents/index.ts'

const opening = '[citation:'
const unfinishedCitation = /^\[citation:\s?[^\s[\]]{0,200}$/

/** Removes each `[citation:<id>]` that names none of `nodes`. */
export function dropUnknownCitations(text: string, nodes: readonly NodeWithScore[]): string {
  const known = new Set(nodes.map(({ node }) => node.id_))
  return text.replace(citationPattern, (citation, id: string) => (known.has(id) ? citation : ''))
}

/** The nodes that `text` cites, in the order of their first citation. */
export function citedNodes(text: string, nodes: readonly NodeWithScore[]): NodeWithScore[] {
  const ids = new Set(Array.from(text.matchAll(citationPattern), ([, id]) => id))
  return [...ids].flatMap((id) => nodes.find(({ node }) => node.id_ === id) ?? [])
}

/** `dropUnknownCitations` for a stream, where a citation may span several deltas. */
export async function* streamKnownCitations(
  chunks: AsyncIterable<{ delta: string }>,
  nodes: readonly NodeWithScore[],
): AsyncGenerator<string> {
  let held = ''
  for await (const { delta } of chunks) {
    const text = held + delta
    const tail = text.slice(Math.max(0, text.lastIndexOf('[')))
    held = opening.startsWith(tail) || unfinishedCitation.test(tail) ? tail : ''
    const ready = dropUnknownCitations(text.slice(0, text.length - held.length), nodes)
    if (ready) yield ready
  }
  if (held) yield held
}
