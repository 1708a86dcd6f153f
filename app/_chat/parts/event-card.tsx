import { Check, CircleAlert, CircleDashed, LoaderCircle } from 'lucide-react'
import { isRecord } from '../../../lib/core/json.ts'
import { t } from '../text/text.ts'
import { DataView } from '../widgets/data-view.tsx'
import { Disclosure } from '../widgets/disclosure.tsx'

function lookOf(status: unknown, isLive: boolean) {
  if (status === 'error')
    return { icon: CircleAlert, label: t('Failed'), className: 'text-destructive' }
  if (status !== 'pending') return { icon: Check, label: t('Done'), className: 'text-primary' }
  return isLive
    ? { icon: LoaderCircle, label: t('Running'), className: 'animate-spin text-primary' }
    : { icon: CircleDashed, label: t('Not finished'), className: '' }
}

/** A tool call's first text argument, such as a query, says what it is about. */
function gistOf(details: unknown): unknown {
  if (!isRecord(details) || !isRecord(details.input)) return undefined
  return Object.values(details.input).find((value) => typeof value === 'string')
}

/** A tool call or a step of progress, on one line. */
export function EventCard({ event, isLive }: { event: Record<string, unknown>; isLive: boolean }) {
  const { icon: Icon, label, className } = lookOf(event.status, isLive)
  const description = event.description ?? gistOf(event.data)
  const summary = (
    <>
      <Icon role="img" aria-label={label} className={`size-4 shrink-0 ${className}`} />
      <bdi className="min-w-0 truncate font-medium">{String(event.title ?? '')}</bdi>
      {typeof description === 'string' && (
        <bdi className="min-w-0 shrink-[1000] truncate" title={description.slice(0, 500)}>
          {description.slice(0, 500)}
        </bdi>
      )}
    </>
  )
  if (event.data === undefined || event.data === null) {
    return (
      <p data-line className="flex min-h-7 items-center gap-2 text-sm text-muted-foreground">
        {summary}
      </p>
    )
  }
  return (
    <Disclosure summary={summary}>
      <Details details={event.data} />
    </Disclosure>
  )
}

function Details({ details }: { details: unknown }) {
  const { input, output, ...rest } = isRecord(details) ? details : {}
  if (input === undefined || Object.keys(rest).length > 0) return <DataView value={details} />
  return (
    <div className="grid gap-2">
      <DataView label={t('Input')} value={input} />
      {output !== undefined && <DataView label={t('Output')} value={output} />}
    </div>
  )
}
