import { Check, Hourglass, ShieldQuestionMark, X } from 'lucide-react'
import { useId } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { isRecord } from '../../../lib/core/json.ts'
import type { AskedQuestion } from '../../../lib/protocol/record.ts'
import { useConversation } from '../chat-context.tsx'
import { focusMessageBox } from '../composer/message-box.ts'
import { replyTo } from '../conversation/questions.ts'
import { useIsReadOnly } from '../share/read-only.ts'
import { formatTime } from '../text/format.ts'
import { t } from '../text/text.ts'
import { DataView } from '../widgets/data-view.tsx'
import { Disclosure } from '../widgets/disclosure.tsx'
import { Problem } from '../widgets/problem.tsx'
import { useAction } from '../widgets/use-action.ts'
import { ApprovalFields, useArgumentEdits } from './approval-fields.tsx'

interface ApprovalProps {
  approval: Record<string, unknown>
  question?: AskedQuestion
}

/** Asks whether a tool may run, and afterwards says what was decided. */
export function ApprovalCard({ approval, question }: ApprovalProps) {
  const isReadOnly = useIsReadOnly()
  const isPending = approval.status === 'pending'
  if (isPending && !question?.forOthers && !isReadOnly) {
    return <ApprovalForm approval={approval} question={question} />
  }
  const { data, at, proposedArgs } = question?.reply ?? {}
  const { reason, editedArgs } = isRecord(data) ? data : {}
  const isApproved = approval.status === 'approved'
  const isEdited = isApproved && proposedArgs !== undefined && editedArgs !== undefined
  const Icon = isPending ? Hourglass : isApproved ? Check : X
  const summary = (
    <>
      <Icon className={`size-4 shrink-0 ${isApproved ? 'text-primary' : ''}`} aria-hidden />
      <span className="font-medium">{verdictOf(approval.status, question, isEdited)}</span>
      <bdi className="truncate">{String(approval.toolName)}</bdi>
    </>
  )
  return (
    <Disclosure summary={summary}>
      {at && <p className="text-xs text-muted-foreground">{formatTime(at)}</p>}
      {typeof reason === 'string' && reason && <DataView label={t('Reason')} value={reason} />}
      {isEdited && <DataView label={t('Asked for')} value={proposedArgs} />}
      <DataView label={isEdited ? t('Approved') : t('Arguments')} value={approval.args} />
    </Disclosure>
  )
}

function verdictOf(
  status: unknown,
  question: AskedQuestion | undefined,
  isEdited: boolean,
): string {
  if (status === 'pending') return t('Waiting for approval')
  if (question?.closed && question.forOthers) return t('Not decided')
  const by = question?.reply?.by
  if (!by) return status === 'approved' ? t('Approved') : t('Denied')
  const name = by.name ?? by.email ?? by.id
  if (status !== 'approved') return t('Denied by {name}', { name })
  return isEdited
    ? t('Changed and approved by {name}', { name })
    : t('Approved by {name}', { name })
}

function ApprovalForm({ approval: { toolCallId, toolName, args }, question }: ApprovalProps) {
  const { conversation, isBusy } = useConversation()
  // A model may give the same id to another call when it is asked again.
  const edits = useArgumentEdits(question?.id ?? `${conversation.id}.${String(toolCallId)}`, args)
  const { run, problem } = useAction()
  const id = useId()

  async function answer(approved: boolean) {
    const data = { toolCallId, approved, editedArgs: approved ? edits.editedArgs : undefined }
    await conversation.send([replyTo(question, data)])
    edits.forget()
    focusMessageBox()
  }

  const [before, after] = t('Run {tool}?').split('{tool}')
  return (
    <div
      role="group"
      aria-labelledby={id}
      className="grid gap-4 rounded-xl border bg-card p-4 text-sm"
    >
      <p id={id} className="flex items-center gap-2 font-medium wrap-anywhere">
        <ShieldQuestionMark className="size-4.5 shrink-0 text-primary" aria-hidden />
        <span>
          {before}
          <code>{String(toolName)}</code>
          {after}
        </span>
      </p>
      <ApprovalFields edits={edits} readOnly={isBusy} />
      {problem && <Problem text={problem} />}
      <div className="flex gap-2">
        <Button size="sm" disabled={isBusy} onClick={() => run(() => answer(true))}>
          {t('Approve')}
        </Button>
        <Button
          size="sm"
          variant="outline"
          disabled={isBusy}
          onClick={() => run(() => answer(false))}
        >
          {t('Deny')}
        </Button>
      </div>
    </div>
  )
}
