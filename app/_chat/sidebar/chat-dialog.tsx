import type { ReactNode, SubmitEvent } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { Dialog, DialogContent, DialogFooter, DialogTitle } from '../../../components/ui/dialog.tsx'
import type { ChatSummary } from '../../../lib/protocol/api.ts'
import { t } from '../text/text.ts'
import { Problem } from '../widgets/problem.tsx'
import { useAction } from '../widgets/use-action.ts'

export interface ChatDialogProps {
  chat: ChatSummary
  returnFocus(): void
  onClose(): void
}

interface FormProps extends ChatDialogProps {
  title: string
  verb: string
  variant?: 'destructive'
  action(): Promise<void>
  children: ReactNode
}

/** Confirms a change to a chat, and stays open with the reason if it fails. */
export function ChatDialog({ title, verb, variant, action, children, ...dialog }: FormProps) {
  const { run, isPending, problem } = useAction()
  function submit(event: SubmitEvent) {
    event.preventDefault()
    void run(() => action().then(dialog.onClose))
  }
  return (
    <Dialog open onOpenChange={dialog.onClose}>
      <DialogContent
        showCloseButton={false}
        aria-describedby={undefined}
        onCloseAutoFocus={dialog.returnFocus}
        className="sm:max-w-md"
      >
        <form onSubmit={submit} className="grid gap-4">
          <DialogTitle>{title}</DialogTitle>
          {children}
          {problem && <Problem text={problem} />}
          <DialogFooter>
            <Button type="button" variant="outline" onClick={dialog.onClose}>
              {t('Cancel')}
            </Button>
            <Button variant={variant} disabled={isPending}>
              {verb}
            </Button>
          </DialogFooter>
        </form>
      </DialogContent>
    </Dialog>
  )
}
