import { Check, ShieldQuestionMark, X } from 'lucide-react'
import { Fragment, useId, useState } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { Textarea } from '../../../components/ui/textarea.tsx'
import { useConversation } from '../chat-context.tsx'
import { focusMessageBox } from '../composer/message-box.ts'
import { DataView } from '../widgets/data-view.tsx'
import { Disclosure } from '../widgets/disclosure.tsx'
import { Problem } from '../widgets/problem.tsx'
import { useAction } from '../widgets/use-action.ts'
import { toArguments, toFields } from './approval-arguments.ts'

interface ApprovalProps {
  approval: Record<string, unknown>
}

/** Asks whether a tool may run, and afterwards says what was decided. */
export function ApprovalCard({ approval }: ApprovalProps) {
  if (approval.status === 'pending') return <ApprovalForm approval={approval} />
  const isApproved = approval.status === 'approved'
  const Icon = isApproved ? Check : X
  const summary = (
    <>
      <Icon className={`size-4 shrink-0 ${isApproved ? 'text-primary' : ''}`} aria-hidden />
      <span className="font-medium">{isApproved ? 'Approved' : 'Denied'}</span>
      <span className="truncate">{String(approval.toolName)}</span>
    </>
  )
  return (
    <Disclosure summary={summary}>
      <DataView label="Arguments" value={approval.args} />
    </Disclosure>
  )
}

function ApprovalForm({ approval: { toolCallId, toolName, args } }: ApprovalProps) {
  const { conversation, isBusy } = useConversation()
  const [fields, setFields] = useState(() => toFields(args))
  const { run, problem } = useAction()
  const id = useId()

  function answer(approved: boolean) {
    const edited = toArguments(fields)
    const isEdited =
      approved && fields.length > 0 && JSON.stringify(edited) !== JSON.stringify(args)
    const data = { toolCallId, approved, ...(isEdited && { editedArgs: edited }) }
    void run(() => conversation.send([{ type: 'data-human_response', data }]).then(focusMessageBox))
  }
  const edit = (name: string, text: string) =>
    setFields(fields.map((field) => (field.name === name ? { ...field, text } : field)))

  return (
    <div
      role="group"
      aria-labelledby={id}
      className="grid gap-4 rounded-xl border bg-card p-4 text-sm"
    >
      <p id={id} className="flex items-center gap-2 font-medium wrap-anywhere">
        <ShieldQuestionMark className="size-4.5 shrink-0 text-primary" aria-hidden />
        <span>
          Run <code>{String(toolName)}</code>?
        </span>
      </p>
      <div className="grid items-start gap-x-4 gap-y-2 empty:hidden @md:grid-cols-[fit-content(10rem)_minmax(0,1fr)]">
        {fields.map(({ name, text, isString }, index) => (
          <Fragment key={name}>
            <label htmlFor={id + index} className="wrap-anywhere text-muted-foreground @md:py-2">
              {name}
            </label>
            <Textarea
              id={id + index}
              dir="auto"
              spellCheck={false}
              readOnly={isBusy}
              value={text}
              onChange={(event) => edit(name, event.target.value)}
              className={`max-h-60 min-h-9 resize-none ${isString ? '' : 'font-mono'}`}
            />
          </Fragment>
        ))}
      </div>
      {problem && <Problem text={problem} />}
      <div className="flex gap-2">
        <Button size="sm" disabled={isBusy} onClick={() => answer(true)}>
          Approve
        </Button>
        <Button size="sm" variant="outline" disabled={isBusy} onClick={() => answer(false)}>
          Deny
        </Button>
      </div>
    </div>
  )
}
