import { type ReactElement, useMemo, useRef, useState } from 'react'
import { Button } from '@/components/ui/button.tsx'
import { recall, remember } from '../../browser-storage.ts'
import { plural, t } from '../../text/text.ts'
import { useCanvas } from '../canvas-context.ts'
import type { Editing } from '../panel/use-editing.ts'
import { ChangeText } from './change-text.tsx'
import { type Decisions, type Proposal, Review } from './review.ts'

const undecided: Decisions = { accepted: [], rejected: [] }

/**
 * Lists what a revision changed. Its changes are in the text already, so accepting one only ticks
 * it off. Rejecting one is saved at once, so that the next request never builds on it.
 */
export function ReviewTray({ before, after, editing }: Proposal & { editing: Editing }) {
  const { focus } = useCanvas()
  const list = useRef<HTMLUListElement>(null)
  const storageKey = `canvas-review:${before.id}:${after.id}`
  const [decisions, setDecisions] = useState<Decisions>(
    () => JSON.parse(recall('localStorage', storageKey) ?? 'null') ?? undecided,
  )
  const [rejecting, setRejecting] = useState<number[]>([])
  const review = useMemo(() => new Review(before.text, after.text), [before.text, after.text])
  const newestText = editing.newest?.text ?? ''
  const open = useMemo(() => {
    // The saved text arrives a moment before the decision that led to it is noted.
    const soon = { ...decisions, rejected: [...decisions.rejected, ...rejecting] }
    const left = review.open(decisions, newestText)
    return left.length > 0 ? left : review.open(soon, newestText)
  }, [review, decisions, rejecting, newestText])
  if (open.length === 0) return null

  async function decide(verdict: keyof Decisions, numbers: number[]): Promise<void> {
    if (editing.saving) return
    const next = { ...decisions, [verdict]: [...decisions[verdict], ...numbers] }
    if (verdict === 'rejected') {
      setRejecting(numbers)
      if (!(await editing.restore(review.textWithout(next.rejected)))) return
    }
    remember('localStorage', storageKey, JSON.stringify(next))
    setDecisions(next)
    // The button that was pressed goes away.
    if (numbers.length < open.length) list.current?.focus({ preventScroll: true })
    else focus()
  }

  const buttons = (numbers: number[], reject: string, accept: string): ReactElement => (
    <div className="ms-auto flex shrink-0 gap-2">
      <Button size="sm" variant="outline" onClick={() => void decide('rejected', numbers)}>
        {reject}
      </Button>
      <Button size="sm" variant="secondary" onClick={() => void decide('accepted', numbers)}>
        {accept}
      </Button>
    </div>
  )

  return (
    <section
      aria-label={t('Changes to review')}
      className="flex max-h-[45%] shrink-0 flex-col border-t text-sm"
    >
      <div className="flex min-h-12 shrink-0 flex-wrap items-center gap-2 bg-muted/50 px-4 py-2">
        <p role="status" className="font-medium">
          {plural(open.length, '{count} change to review', '{count} changes to review')}
        </p>
        {open.length > 1 && buttons(open, t('Reject all'), t('Accept all'))}
        {after.raw.merge_state === 'conflict' && (
          <p role="alert" className="basis-full">
            {t(
              'Version {number} changed the same passage at the same time. Reject a change to get its wording back.',
              { number: before.number },
            )}
          </p>
        )}
        {editing.failure && (
          <p role="alert" className="basis-full text-destructive">
            {t('Not saved. {reason}', { reason: editing.failure })}
          </p>
        )}
      </div>
      <ul ref={list} tabIndex={-1} className="min-h-0 divide-y overflow-y-auto outline-none">
        {open.map((number) => (
          <li key={number} className="flex flex-wrap items-start gap-x-4 gap-y-2 px-4 py-3">
            <ChangeText
              text={before.text}
              change={review.changes[number]!}
              isCode={after.kind === 'code'}
            />
            {buttons([number], t('Reject'), t('Accept'))}
          </li>
        ))}
      </ul>
    </section>
  )
}
