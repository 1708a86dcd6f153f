import { type Citation, splitCitations } from '../../../protocol/citation.ts'
import { type FrameContent, report } from '../messages.ts'

type Citations = NonNullable<FrameContent['citations']>

export const citationStyles = `
.flowhost-citation { all: unset; display: inline-block; box-sizing: border-box; min-width: 18px;
  padding: 0 4px; border-radius: 9px; font: 500 12px/18px system-ui, sans-serif; text-align: center;
  vertical-align: 2px; color: #0b6e66; background: #e7f1f0; cursor: pointer; user-select: none }
.flowhost-citation:hover { color: #fff; background: #0b6e66 }
.flowhost-citation:focus-visible { outline: 2px solid #0b6e66; outline-offset: 2px }`

function badge(id: string, citations: Citations): Node | [] {
  const index = citations.findIndex(([known]) => known === id)
  const [, label, passage] = citations[index] ?? []
  if (label === undefined) return []
  return Object.assign(document.createElement('button'), {
    type: 'button',
    className: 'flowhost-citation',
    textContent: String(index + 1),
    ariaLabel: label,
    title: `${label}\n\n${passage}`,
    onclick: () => report('citation', id),
  })
}

function badges({ ids, fallback }: Citation, citations: Citations): (Node | string)[] {
  const known = ids.flatMap((id) => badge(id, citations))
  return known.length > 0 ? known : [fallback]
}

/** Turns each citation outside code into numbered buttons. An unknown id is dropped. */
export function numberCitations(citations: Citations): void {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT)
  const texts: Text[] = []
  while (walker.nextNode()) texts.push(walker.currentNode as Text)

  for (const text of texts) {
    const pieces = splitCitations(text.data)
    if (pieces.length === 1 || text.parentElement?.closest('script, style, textarea, code'))
      continue
    text.replaceWith(
      ...pieces.flatMap((piece) => (typeof piece === 'string' ? piece : badges(piece, citations))),
    )
  }
}
