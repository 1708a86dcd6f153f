import type { NodeWithScore } from '../../documents/index.ts'
import { CitationRewriter, rewriteCitations } from '../../protocol/citation-rewriter.ts'
import type { Citation } from '../../protocol/citation.ts'

/** Removes each citation that names none of `nodes`, and spells the rest as `[citation:<id>]`. */
export function dropUnknownCitations(text: string, nodes: readonly NodeWithScore[]): string {
  return rewriteCitations(text, keepKnown(nodes))
}

/** The nodes that `text` cites, in the order of their first citation. */
export function citedNodes(text: string, nodes: readonly NodeWithScore[]): NodeWithScore[] {
  const cited = new Set<string>()
  rewriteCitations(text, ({ ids }) => {
    for (const id of ids) cited.add(id)
    return ''
  })
  return [...cited].flatMap((id) => nodes.find(({ node }) => node.id_ === id) ?? [])
}

/** `dropUnknownCitations` for a stream, where a citation may span several deltas. */
export async function* streamKnownCitations(
  chunks: AsyncIterable<{ delta: string }>,
  nodes: readonly NodeWithScore[],
): AsyncGenerator<string> {
  const rewriter = new CitationRewriter(keepKnown(nodes))
  for await (const { delta } of chunks) {
    const ready = rewriter.write(delta)
    if (ready) yield ready
  }
  if (rewriter.isHolding) yield rewriter.end()
}

function keepKnown(nodes: readonly NodeWithScore[]): (citation: Citation) => string {
  const known = new Set(nodes.map(({ node }) => node.id_))
  return ({ text, ids, fallback }) => {
    const markers = ids.filter((id) => known.has(id)).map((id) => `[citation:${id}]`)
    const isWellSpelt = text.replace(': ', ':') === markers[0]
    return isWellSpelt ? text : markers.join('') || fallback
  }
}
