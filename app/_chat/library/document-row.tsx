import { CircleCheck, CircleSlash, LoaderCircle, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { LibraryDocument } from '../../../lib/protocol/people.ts'
import { withBasePath } from '../api.ts'
import { formatBytes, formatTime } from '../text/format.ts'
import { t } from '../text/text.ts'
import { encodePath, nameOf } from './paths.ts'

interface DocumentRowProps {
  document: LibraryDocument
  /** What can be done with it. */
  children: ReactNode
}

export function DocumentRow({ document, children }: DocumentRowProps) {
  const { path, reason, warnings, size, modifiedAt } = document
  const { label, icon: Icon, colour, spins } = stateOf(document)
  const facts = [size !== undefined && formatBytes(size), modifiedAt && formatTime(modifiedAt)]
  const notes = [reason ?? [], warnings.map(({ message }) => message)].flat()
  return (
    <li className="flex items-start gap-2 border-t py-2 ps-4 pe-2 text-sm first:border-t-0">
      <div className="min-w-0 flex-1 space-y-1 py-1.5">
        <div className="flex flex-wrap items-baseline gap-x-4 gap-y-1">
          <div className="min-w-0 max-md:w-full md:flex-1">
            <a
              href={withBasePath(`/api/files/data/${encodePath(path)}`)}
              target="_blank"
              className="font-medium wrap-anywhere hover:underline"
            >
              <bdi>{nameOf(path)}</bdi>
            </a>
          </div>
          <span className="text-xs text-muted-foreground tabular-nums max-md:order-last">
            {facts.filter(Boolean).join(' · ')}
          </span>
          <span className={`text-xs font-medium md:w-40 ${colour}`}>
            <Icon
              className={`me-1.5 inline size-3.5 align-[-0.2em] ${spins ? 'animate-spin' : ''}`}
              aria-hidden
            />
            {label}
          </span>
        </div>
        {notes.map((note, index) => (
          <p key={index} className="text-xs wrap-anywhere text-muted-foreground md:pe-44">
            <bdi>{note}</bdi>
          </p>
        ))}
      </div>
      {children}
    </li>
  )
}

function stateOf({ status, warnings, pages }: LibraryDocument) {
  if (status === 'skipped') {
    return { label: t('Skipped'), icon: CircleSlash, colour: 'text-destructive' }
  }
  if (status === 'reading' || pages) {
    const label = pages ? t('Read {done} of {total} pages', pages) : t('Being read')
    return { label, icon: LoaderCircle, colour: 'text-muted-foreground', spins: true }
  }
  return warnings.length > 0
    ? { label: t('Indexed with warnings'), icon: TriangleAlert, colour: 'text-warning' }
    : { label: t('Indexed'), icon: CircleCheck, colour: 'text-success' }
}
