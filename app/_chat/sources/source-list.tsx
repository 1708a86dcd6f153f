import { FileText } from 'lucide-react'
import { useState } from 'react'
import type { SourceNode } from '../../../lib/protocol/parts.ts'
import { useCanvas } from '../canvas/canvas-context.ts'
import { t } from '../text/text.ts'
import { citationBadge } from './citation.tsx'
import { useCitedSources } from './cited-sources.tsx'
import { sourceLocation, sourceName } from './source-nodes.ts'

const chip =
  'flex h-8 max-w-full items-center gap-2 rounded-lg border px-2 text-xs transition-colors hover:bg-muted'
const fewestShown = 3

/** The sources that an answer cites, by number, and then the others that it retrieved. */
export function SourceList({ retrieved }: { retrieved: SourceNode[] }) {
  const cited = useCitedSources()
  const { openSource } = useCanvas()
  const [showsAll, setShowsAll] = useState(false)
  const all = [...new Map([...cited, ...retrieved].map((node) => [node.id, node])).values()]
  if (all.length === 0) return null
  const shownAtFirst = cited.length || fewestShown

  return (
    <ul aria-label={t('Sources')} className="flex flex-wrap gap-1.5">
      {(showsAll ? all : all.slice(0, shownAtFirst)).map((source, index) => (
        <li key={source.id} className="max-w-full @md:max-w-84">
          <button type="button" onClick={() => openSource(source)} className={chip}>
            {index < cited.length ? (
              <span className={citationBadge}>{index + 1}</span>
            ) : (
              <FileText className="mx-0.5 size-3.5 shrink-0 text-muted-foreground" aria-hidden />
            )}
            <bdi className="max-w-52 shrink-0 truncate font-medium">{sourceName(source)}</bdi>
            <bdi className="truncate text-muted-foreground empty:hidden">
              {sourceLocation(source)}
            </bdi>
          </button>
        </li>
      ))}
      {all.length > shownAtFirst && (
        <li>
          <button
            type="button"
            aria-expanded={showsAll}
            onClick={() => setShowsAll(!showsAll)}
            className={`${chip} border-transparent text-muted-foreground`}
          >
            {showsAll ? t('Show fewer') : t('{count} more', { count: all.length - shownAtFirst })}
          </button>
        </li>
      )}
    </ul>
  )
}
