import { FileText } from 'lucide-react'
import { HoverCard } from 'radix-ui'
import { useCanvas } from '../canvas/index.ts'
import { useCitedSources } from './cited-sources.tsx'
import { sourceLocation, sourceName } from './source-nodes.ts'

export const citationBadge =
  'inline-grid h-4.5 min-w-4.5 shrink-0 place-items-center rounded-full bg-primary/10 px-1 text-xs leading-none font-medium text-primary tabular-nums'

/** A source's number. Pointing at it or focusing it shows the passage, and a click opens it. */
export function Citation({ id }: { id: string }) {
  const cited = useCitedSources()
  const { openSource } = useCanvas()
  const index = cited.findIndex((source) => source.id === id)
  const source = cited[index]
  if (!source) return null
  return (
    <HoverCard.Root openDelay={200} closeDelay={100}>
      <HoverCard.Trigger asChild>
        <button
          type="button"
          aria-label={`Source ${index + 1}: ${sourceName(source)}`}
          onClick={() => openSource(source)}
          className={`${citationBadge} ms-1 align-[0.125em] transition-colors hover:bg-primary hover:text-primary-foreground`}
        >
          {index + 1}
        </button>
      </HoverCard.Trigger>
      <HoverCard.Portal>
        <HoverCard.Content
          role="tooltip"
          side="top"
          sideOffset={8}
          collisionPadding={12}
          className="z-50 w-80 max-w-[calc(100vw-1.5rem)] animate-appear rounded-xl border bg-popover p-3.5 text-sm shadow-lg"
        >
          <p className="flex items-center gap-2 font-medium">
            <FileText className="size-4 shrink-0 text-muted-foreground" aria-hidden />
            <span className="truncate">{sourceName(source)}</span>
          </p>
          <p className="truncate ps-6 text-xs text-muted-foreground">{sourceLocation(source)}</p>
          <p
            dir="auto"
            className="mt-2 line-clamp-6 wrap-anywhere text-muted-foreground empty:hidden"
          >
            {source.text.slice(0, 600)}
          </p>
        </HoverCard.Content>
      </HoverCard.Portal>
    </HoverCard.Root>
  )
}
