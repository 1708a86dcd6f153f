import { FilePlus, FolderPlus, Upload } from 'lucide-react'
import { useId } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { Input } from '../../../components/ui/input.tsx'
import { t } from '../text/text.ts'
import type { PlacedFile } from './paths.ts'
import { askForFiles } from './picked-files.ts'

interface AddFilesProps {
  /** As it was typed. */
  folder: string
  knownFolders: string[]
  isTarget: boolean
  onFolderChange(folder: string): void
  onFiles(files: Promise<PlacedFile[]>): void
}

export function AddFiles({ folder, knownFolders, isTarget, ...on }: AddFilesProps) {
  const listId = useId()
  return (
    <div
      className={`flex flex-wrap items-end gap-x-6 gap-y-4 rounded-xl border border-dashed p-4 text-sm transition-colors ${isTarget ? 'border-primary bg-primary/5' : 'border-input'}`}
    >
      <div className="flex min-w-60 flex-1 items-center gap-3 self-center">
        <span className="grid size-10 shrink-0 place-items-center rounded-xl bg-muted">
          <Upload className="size-4.5 text-muted-foreground" aria-hidden />
        </span>
        <div>
          <p className="font-medium">{t('Drop files or folders here')}</p>
          <p className="text-muted-foreground">
            {t('Who may read a file can depend on its folder.')}
          </p>
        </div>
      </div>
      <div className="flex flex-wrap items-end gap-2 max-sm:w-full">
        <label className="grid gap-1 max-sm:w-full sm:w-48">
          <span className="text-xs text-muted-foreground">{t('Into the folder')}</span>
          <Input
            list={listId}
            placeholder={t('Top level')}
            autoCapitalize="none"
            spellCheck={false}
            value={folder}
            onChange={(event) => on.onFolderChange(event.target.value)}
          />
        </label>
        <datalist id={listId}>
          {knownFolders.map((known) => (
            <option key={known} value={known} />
          ))}
        </datalist>
        <Button className="grow" onClick={() => on.onFiles(askForFiles({ multiple: true }))}>
          <FilePlus aria-hidden />
          {t('Add files')}
        </Button>
        <Button
          variant="outline"
          className="grow"
          onClick={() => on.onFiles(askForFiles({ webkitdirectory: true }))}
        >
          <FolderPlus aria-hidden />
          {t('Add a folder')}
        </Button>
      </div>
    </div>
  )
}
