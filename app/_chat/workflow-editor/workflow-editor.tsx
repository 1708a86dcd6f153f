import { X } from 'lucide-react'
import { type KeyboardEvent, useEffect, useRef, useState } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { CodeEditor } from '../editor/index.ts'
import { t } from '../text/text.ts'
import { ConfirmButton } from '../widgets/confirm-button.tsx'
import { IconButton } from '../widgets/icon-button.tsx'
import { LoadingLines } from '../widgets/loading-lines.tsx'
import { OutcomeNotice, type Position } from './outcome-notice.tsx'
import { useWorkflowDraft, type WorkflowDraft } from './use-workflow-draft.ts'

/** A native dialog, because Radix's takes Escape before the editor, which needs it to free Tab. */
export function WorkflowEditor({ onClose }: { onClose(): void }) {
  const workflow = useWorkflowDraft()
  const { draft, outcome, isChanged } = workflow
  const [position, setPosition] = useState<Position>()
  const dialog = useRef<HTMLDialogElement>(null)
  useEffect(() => dialog.current?.showModal(), [])

  function handleKey(event: KeyboardEvent) {
    const isInEditor = event.target instanceof Element && event.target.closest('.cm-editor')
    if (event.key === 'Escape' && isInEditor) event.preventDefault()
    if (event.key === 's' && (event.metaKey || event.ctrlKey)) {
      event.preventDefault()
      void workflow.save()
    }
  }

  return (
    <dialog
      ref={dialog}
      aria-label={t('Edit workflow')}
      onClose={onClose}
      onKeyDown={handleKey}
      className="m-auto h-208 w-4xl animate-appear flex-col overflow-hidden rounded-2xl border bg-background text-foreground shadow-xl backdrop:bg-black/50 open:flex max-sm:size-full max-sm:max-h-none max-sm:max-w-none max-sm:rounded-none max-sm:border-0"
    >
      <div className="flex items-center gap-3 border-b py-2.5 ps-4 pe-3">
        <h2 className="shrink-0 text-sm font-semibold">{t('Edit workflow')}</h2>
        <p className="flex-1 truncate font-mono text-xs text-muted-foreground">
          {draft?.file.file_path}
        </p>
        <IconButton label={t('Close')} icon={X} onClick={() => dialog.current?.close()} />
      </div>
      <div className="min-h-0 flex-1">
        {draft && (
          <CodeEditor
            value={draft.text}
            onChange={workflow.edit}
            language="typescript"
            label={t('Workflow code')}
            position={position}
            autoFocus
          />
        )}
        {!draft && !outcome && <LoadingLines label={t('Loading the file')} />}
      </div>
      <OutcomeNotice workflow={workflow} onShow={setPosition} />
      <div className="flex flex-wrap items-center gap-2 border-t px-4 py-3">
        <p role="status" className="min-w-0 flex-1 text-sm text-muted-foreground">
          {statusOf(workflow)}
        </p>
        <ConfirmButton
          variant="ghost"
          size="sm"
          disabled={!isChanged}
          question={isChanged ? t('Discard your changes?') : undefined}
          onConfirm={workflow.revert}
        >
          {t('Revert')}
        </ConfirmButton>
        <Button size="sm" disabled={!draft} onClick={() => workflow.save()}>
          {t('Save')}
        </Button>
      </div>
    </dialog>
  )
}

function statusOf({ outcome, isChanged }: WorkflowDraft): string {
  if (outcome?.kind === 'saving') return t('Checking the code…')
  if (isChanged) return t('Unsaved changes')
  return outcome?.kind === 'saved' ? t('Saved. The next message uses it.') : ''
}
