import { lazy, useRef, useState } from 'react'
import { useCanvas } from '../canvas/index.ts'
import { Deferred } from '../widgets/deferred.tsx'
import { useCitedSources } from './cited-sources.tsx'
import { sourceName } from './source-nodes.ts'

const CitationPreview = lazy(() => import('./citation-preview.tsx'))

export const citationBadge =
  'inline-grid h-4.5 min-w-4.5 shrink-0 place-items-center rounded-full bg-primary/10 px-1 text-xs leading-none font-medium text-primary tabular-nums'

/** Long enough for the pointer to pass over a number, or to travel on to its preview. */
const hoverDelayMs = 150

/** A source's number. Pointing at it or focusing it shows the passage, and a click opens it. */
export function Citation({ id }: { id: string }) {
  const cited = useCitedSources()
  const { openSource } = useCanvas()
  const [isPreviewing, setPreviewing] = useState(false)
  const button = useRef<HTMLButtonElement>(null)
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined)
  const index = cited.findIndex((source) => source.id === id)
  const source = cited[index]
  if (!source) return null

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
        aria-label={`Source ${index + 1}: ${sourceName(source)}`}
        onFocus={({ target }) => preview(target.matches(':focus-visible'))}
        onBlur={() => preview(false)}
        onClick={() => {
          preview(false)
          openSource(source)
        }}
        className={`${citationBadge} ms-1 align-[0.125em] transition-colors hover:bg-primary hover:text-primary-foreground`}
      >
        {index + 1}
      </button>
      {isPreviewing && (
        <Deferred fallback={null}>
          <CitationPreview source={source} anchor={button} onClose={() => preview(false)} />
        </Deferred>
      )}
    </span>
  )
}
