import { useCallback, useState } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { requestJson } from '../api.ts'
import { t } from '../text/text.ts'
import { useRequest } from '../widgets/use-request.ts'

interface PagerProps {
  /** From 1. */
  page: number
  onPrevious?(): void
  onNext?(): void
}

/** One page at a time of a list whose responses have `nextCursor`. A new query starts at the top. */
export function usePaged<List extends { nextCursor: string | null }>(
  path: string,
  query: Record<string, string>,
) {
  const first = `${path}?${new URLSearchParams(query)}`
  const [place, setPlace] = useState({ first, cursors: [] as string[] })
  if (place.first !== first) setPlace({ first, cursors: [] })
  const { cursors } = place
  const cursor = cursors.at(-1)
  const url = cursor === undefined ? first : `${first}&${new URLSearchParams({ cursor })}`

  const load = useCallback(async () => ({ ...(await requestJson<List>(url)), url }), [url])
  const request = useRequest(load)
  // The page before stays on screen while this one loads, and its cursor is of no use.
  const next = request.value?.url === url ? request.value.nextCursor : null
  const go = (to: string[]) => () => setPlace({ first, cursors: to })
  const pager: PagerProps = {
    page: cursors.length + 1,
    onPrevious: cursors.length > 0 ? go(cursors.slice(0, -1)) : undefined,
    onNext: next ? go([...cursors, next]) : undefined,
  }
  return { request, pager }
}

export function Pager({ page, onPrevious, onNext }: PagerProps) {
  const [wasUsed, setUsed] = useState(false)
  // Once used it stays, and its buttons are never `disabled`: either would drop the focus.
  if (!wasUsed && !onPrevious && !onNext) return null
  const step = (label: string, onClick?: () => void) => (
    <Button
      size="sm"
      variant="outline"
      aria-disabled={!onClick}
      className="aria-disabled:pointer-events-none aria-disabled:opacity-50"
      onClick={() => {
        setUsed(true)
        onClick?.()
      }}
    >
      {label}
    </Button>
  )
  return (
    <div className="flex items-center justify-end gap-3 text-sm">
      <span role="status" className="text-muted-foreground">
        {t('Page {page}', { page })}
      </span>
      {step(t('Previous'), onPrevious)}
      {step(t('Next'), onNext)}
    </div>
  )
}
