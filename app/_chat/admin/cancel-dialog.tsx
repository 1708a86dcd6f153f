import { Button } from '../../../components/ui/button.tsx'
import { DialogFooter } from '../../../components/ui/dialog.tsx'
import { api } from '../api.ts'
import { t } from '../text/text.ts'
import { Modal } from '../widgets/modal.tsx'
import { Problem } from '../widgets/problem.tsx'
import { useAction } from '../widgets/use-action.ts'

interface CancelDialogProps {
  runId: string
  onCancelled(): void
  onClose(): void
}

export function CancelDialog({ runId, onCancelled, onClose }: CancelDialogProps) {
  const { run, isPending, problem } = useAction()
  async function cancel() {
    await api.cancelRun(runId)
    onCancelled()
    onClose()
  }
  return (
    <Modal
      title={t('Cancel this run?')}
      detail={t('It cannot be continued afterwards. What it has already done is not undone.')}
      onClose={onClose}
    >
      {problem && <Problem text={problem} />}
      <DialogFooter>
        <Button variant="outline" onClick={onClose}>
          {t('Let it run')}
        </Button>
        <Button variant="destructive" disabled={isPending} onClick={() => run(cancel)}>
          {t('Cancel the run')}
        </Button>
      </DialogFooter>
    </Modal>
  )
}
