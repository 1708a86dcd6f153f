import { useRef, useState } from 'react'
import { citationAt } from '../../../lib/protocol/citation.ts'
import type { SourceNode } from '../../../lib/protocol/parts.ts'
import { useCanvas } from '../canvas/canvas-context.ts'
import { Deferred } from '../widgets/deferred.tsx'
import { lazyPart } from '../widgets/lazy-part.tsx'
import { useCitedSources } from './cited-sources.tsx'
import { citationLabel } from './source-nodes.ts'

const CitationPreview = lazyPart(() => import('./citation-preview.tsx'))

export const citationBadge =
  'inline-grid h-4.5 min-w-4.5 shrink-0 place-items-center rounded-full bg-primary/10 px-1 text-xs leading-none font-medium text-primary tabular-nums'

/** Long enough for the pointer to pass over a number, or to travel on to its preview. */
const hoverDelayMs = 150

/** The numbers of the sources that one marker names. */
export function Citations({ marker }: { marker: string }) {
  const cited = useCitedSources()
  const { ids = [], fallback } = citationAt(marker, 0) ?? {}
  const sources = ids.flatMap((id) => cited.find((source) => source.id === id) ?? [])
  if (sources.length === 0) return fallback
  return sources.map((source) => (
    <Citation key={source.id} source={source} number={cited.indexOf(source) + 1} />
  ))
}

/** A source's number. Pointing at it or focusing it shows the passage, and a click opens it. */
function Citation({ source, number }: { source: SourceNode; number: number }) {
  const { openSource } = useCanvas()
  const [isPreviewing, setPreviewing] = useState(false)
  const button = useRef<HTMLButtonElement>(null)
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined)

  function preview(isWanted: boolean, delayMs = 0) {
    clearTimeout(timer.current)
    timer.current = setTimeout(() => setPreviewing(isWanted), delayMs)
  }

  return (
    <span
      onPointerEnter={({ pointerType }) => preview(pointerType !== 'touch', hoverDelayMs)}
      onPointerLeave={() => preview(false, hoverDelayMs)}
    >
      <button
        ref={button}
        type="button"
        aria-label={citationLabel(source, number)}
        onFocus={({ target }) => preview(target.matches(':focus-visible'))}
        onBlur={() => preview(false)}
        onClick={() => {
          preview(false)
          openSource(source)
        }}
        className={`${citationBadge} ms-1 align-[0.125em] transition-colors select-none hover:bg-primary hover:text-primary-foreground`}
      >
        {number}
      </button>
      {isPreviewing && (
        <Deferred fallback={null}>
          <CitationPreview source={source} anchor={button} onClose={() => preview(false)} />
        </Deferred>
      )}
    </span>
  )
}
