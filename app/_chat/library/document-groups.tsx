import { Ellipsis, FilePlus, Folder, FolderX, Replace, Trash2 } from 'lucide-react'
import type { LibraryDocument } from '../../../lib/protocol/people.ts'
import { t } from '../text/text.ts'
import { IconButton } from '../widgets/icon-button.tsx'
import { LazyMenu } from '../widgets/lazy-menu.tsx'
import type { MenuEntry } from '../widgets/menu.tsx'
import { DocumentRow } from './document-row.tsx'
import { byFolder, foldersAbove } from './paths.ts'

/** What an admin can do from the list. */
export interface Changes {
  /** The folder over which files are being held. */
  dropFolder?: string
  addTo(folder: string): void
  replace(path: string): void
  remove(path: string): void
}

interface DocumentGroupsProps {
  documents: LibraryDocument[]
  changes?: Changes
}

export function DocumentGroups({ documents, changes }: DocumentGroupsProps) {
  return byFolder(documents).map(([folder, inside]) => (
    <div
      key={folder}
      data-folder={folder}
      className={`overflow-hidden rounded-xl border ${changes?.dropFolder === folder ? 'border-primary bg-primary/5' : ''}`}
    >
      <div className="flex min-h-11 items-center gap-2 border-b bg-sidebar ps-4 pe-2 text-sm">
        <Folder className="size-4 shrink-0 text-muted-foreground" aria-hidden />
        <h2 className="min-w-0 flex-1 py-2 font-medium wrap-anywhere">
          <bdi>{folder.slice(0, -1) || t('Top level')}</bdi>
        </h2>
        {changes && (
          <Options name={folder || t('Top level')} entries={folderEntries(folder, changes)} />
        )}
      </div>
      <ul>
        {inside.map((document) => (
          <DocumentRow key={document.path} document={document}>
            {changes && (
              <Options name={document.path} entries={fileEntries(document.path, changes)} />
            )}
          </DocumentRow>
        ))}
      </ul>
    </div>
  ))
}

function Options({ name, entries }: { name: string; entries: MenuEntry[] }) {
  const trigger = <IconButton label={t('Options for {name}', { name })} icon={Ellipsis} />
  return <LazyMenu trigger={trigger} entries={entries} />
}

/** A folder that holds only folders has no heading, so it is removed from theirs. */
function folderEntries(folder: string, { addTo, remove }: Changes): MenuEntry[] {
  return [
    { label: t('Add files here'), icon: FilePlus, onSelect: () => addTo(folder) },
    ...foldersAbove(folder).map((each) => ({
      label: t('Remove {name}', { name: each }),
      icon: FolderX,
      isDestructive: true,
      onSelect: () => remove(each),
    })),
  ]
}

function fileEntries(path: string, { replace, remove }: Changes): MenuEntry[] {
  return [
    { label: t('Replace'), icon: Replace, onSelect: () => replace(path) },
    { label: t('Remove'), icon: Trash2, isDestructive: true, onSelect: () => remove(path) },
  ]
}
