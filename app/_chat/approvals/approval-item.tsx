import { useId } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { Input } from '../../../components/ui/input.tsx'
import type { Approval, Decision } from '../../../lib/protocol/waiting.ts'
import { request, RequestError } from '../api.ts'
import { useKept } from '../kept.ts'
import { ApprovalFields, useArgumentEdits } from '../parts/approval-fields.tsx'
import { formatTime } from '../text/format.ts'
import { t } from '../text/text.ts'
import { Problem } from '../widgets/problem.tsx'
import { useAction } from '../widgets/use-action.ts'

interface ApprovalItemProps {
  approval: Approval
  /** It is no longer open. `outcome` says why. */
  onSettled(id: string, outcome: string): void
}

export function ApprovalItem({ approval, onSettled }: ApprovalItemProps) {
  const { id, toolName: tool, args, requester, requestedAt, dueAt } = approval
  const edits = useArgumentEdits(id, args)
  const [reason = '', setReason] = useKept<string>(`reason.${id}`)
  const { run, isPending, problem } = useAction()
  const titleId = useId()
  const name = requester
    ? (requester.name ?? requester.email ?? requester.id)
    : t('A schedule or a program')

  async function decide(approved: boolean) {
    const editedArgs = approved ? edits.editedArgs : undefined
    const json: Decision = { approved, editedArgs, reason: reason.trim() || undefined }
    let outcome = approved
      ? t('You approved {tool} for {name}.', { tool, name })
      : t('You denied {tool} for {name}.', { tool, name })
    await request(`/api/approvals/${encodeURIComponent(id)}`, { method: 'POST', json }).catch(
      (error: unknown) => {
        if (!(error instanceof RequestError && error.code === 'nothing_waiting')) throw error
        outcome = t('Your decision was not taken: that request is no longer open.')
      },
    )
    edits.forget()
    setReason(undefined)
    onSettled(id, outcome)
  }

  return (
    <section aria-labelledby={titleId} className="grid gap-4 rounded-xl border bg-card p-4 text-sm">
      <div className="wrap-anywhere">
        <h2 id={titleId} className="flex flex-wrap items-baseline gap-x-3 font-medium">
          <bdi>{name}</bdi> <code>{tool}</code>
        </h2>
        <p className="mt-0.5 flex flex-wrap gap-x-3 text-muted-foreground">
          {requester?.name && requester.email && <bdi>{requester.email}</bdi>}
          <span>{t('Asked: {time}', { time: formatTime(requestedAt) })}</span>
          {dueAt && <span>{t('Expires: {time}', { time: formatTime(dueAt) })}</span>}
        </p>
      </div>
      <ApprovalFields edits={edits} readOnly={isPending} />
      <Input
        aria-label={t('A note for the requester (optional)')}
        placeholder={t('A note for the requester (optional)')}
        dir="auto"
        maxLength={5000}
        value={reason}
        onChange={(event) => setReason(event.target.value)}
      />
      {problem && <Problem text={problem} />}
      <div className="flex gap-2">
        <Button size="sm" disabled={isPending} onClick={() => run(() => decide(true))}>
          {edits.editedArgs ? t('Approve with changes') : t('Approve')}
        </Button>
        <Button
          size="sm"
          variant="outline"
          disabled={isPending}
          onClick={() => run(() => decide(false))}
        >
          {t('Deny')}
        </Button>
      </div>
    </section>
  )
}
