import { Button } from '../../../components/ui/button.tsx'
import { DialogFooter } from '../../../components/ui/dialog.tsx'
import { plural, t } from '../text/text.ts'
import { Modal } from '../widgets/modal.tsx'
import { Problem } from '../widgets/problem.tsx'
import { useAction } from '../widgets/use-action.ts'
import { removeDocument } from './documents.ts'
import type { PlacedFile } from './paths.ts'

const named = 'rounded-lg bg-muted px-3 py-2 text-sm font-medium wrap-anywhere'

interface RemoveDialogProps {
  /** A file's, or a folder's with its closing slash. */
  path: string
  onRemoved(): void
  onClose(): void
}

export function RemoveDialog({ path, onRemoved, onClose }: RemoveDialogProps) {
  const { run, isPending, problem } = useAction()
  const words = path.endsWith('/')
    ? {
        title: t('Remove this folder?'),
        detail: t('It will be deleted for good, with all the files and folders in it.'),
      }
    : {
        title: t('Remove this file?'),
        detail: t('It will be deleted for good, and answers will no longer draw on it.'),
      }
  return (
    <Modal {...words} onClose={onClose}>
      <p className={named}>
        <bdi>{path}</bdi>
      </p>
      {problem && <Problem text={problem} />}
      <DialogFooter>
        <Button variant="outline" onClick={onClose}>
          {t('Cancel')}
        </Button>
        <Button
          variant="destructive"
          disabled={isPending}
          onClick={() => run(() => removeDocument(path).then(onRemoved))}
        >
          {t('Remove')}
        </Button>
      </DialogFooter>
    </Modal>
  )
}

/** Files to add, some of whose paths are taken. */
export interface Clash {
  files: PlacedFile[]
  taken: Set<string>
}

interface ReplaceDialogProps extends Clash {
  /** Given the files that are to be sent after all. */
  onDecide(files: PlacedFile[]): void
}

export function ReplaceDialog({ files, taken, onDecide }: ReplaceDialogProps) {
  const fresh = files.filter(({ path }) => !taken.has(path))
  return (
    <Modal
      title={plural(taken.size, 'Replace {count} file?', 'Replace {count} files?')}
      detail={t('These names are taken. What is replaced cannot be brought back.')}
      onClose={() => onDecide([])}
    >
      <ul className={`${named} max-h-48 overflow-y-auto`} tabIndex={taken.size > 8 ? 0 : undefined}>
        {[...taken].map((path) => (
          <li key={path}>
            <bdi>{path}</bdi>
          </li>
        ))}
      </ul>
      <DialogFooter>
        <Button variant="outline" onClick={() => onDecide([])}>
          {t('Cancel')}
        </Button>
        {fresh.length > 0 && (
          <Button variant="outline" onClick={() => onDecide(fresh)}>
            {t('Add only the new ones')}
          </Button>
        )}
        <Button onClick={() => onDecide(files)}>{t('Replace')}</Button>
      </DialogFooter>
    </Modal>
  )
}
