import { CitationRewriter } from '../../protocol/citation-rewriter.ts'
import type { Sources } from './sources.ts'

/** Turns the markers of one text into `[1]`, and waits with them until there are sources. */
export class CitationFilter extends CitationRewriter {
  constructor(sources: Sources) {
    super(({ ids, fallback }) => {
      if (sources.areAwaited) return undefined
      const numbers = ids.flatMap((id) => sources.cite(id) ?? [])
      return numbers.map((number) => `[${number}]`).join('') || fallback
    })
  }
}
