import { useEffect, useRef, useState } from 'react'
import { t } from '../text/text.ts'
import { Problem } from '../widgets/problem.tsx'
import { useFileDrop } from '../widgets/use-file-drop.ts'
import { AddFiles } from './add-files.tsx'
import { RemoveDialog, ReplaceDialog } from './dialogs.tsx'
import { DocumentBrowser } from './document-browser.tsx'
import type { Changes } from './document-groups.tsx'
import { foldersAbove, toFolder } from './paths.ts'
import { askForFiles, droppedFiles } from './picked-files.ts'
import { SearchTrial } from './search-trial.tsx'
import { UploadProgress } from './upload-progress.tsx'
import type { Documents } from './use-documents.ts'
import { useUploads } from './use-uploads.ts'

/** The library as an admin has it. */
export function ManagedLibrary({ documents }: { documents: Documents }) {
  const { value: list, reload } = documents.request
  const { queue, uploads, clash, problem, add, replace, decide } = useUploads(reload)
  const [folder, setFolder] = useState('')
  const [removing, setRemoving] = useState<string>()
  const browser = useRef<HTMLElement>(null)
  const heldOver = useFileDrop((dropped, over) =>
    add(droppedFiles(dropped), folderAt(over) ?? folder),
  )
  const dropFolder = heldOver && folderAt(heldOver)
  const changes: Changes = {
    dropFolder,
    addTo: (chosen) => add(askForFiles({ multiple: true }), chosen),
    replace,
    remove: setRemoving,
  }

  function onRemoved() {
    setRemoving(undefined)
    reload()
    // The row that had the focus is about to go.
    setTimeout(() => browser.current?.focus({ preventScroll: true }))
  }

  return (
    <>
      <div className="space-y-4">
        <AddFiles
          folder={folder}
          knownFolders={[...new Set(list?.documents.flatMap(({ path }) => foldersAbove(path)))]}
          isTarget={heldOver !== undefined && dropFolder === undefined}
          onFolderChange={setFolder}
          onFiles={(files) => add(files, folder)}
        />
        {problem && <Refusal text={problem} />}
        <DocumentBrowser ref={browser} documents={documents} changes={changes} />
      </div>
      <SearchTrial />
      {heldOver && <DropHint folder={dropFolder ?? toFolder(folder) ?? folder} />}
      <UploadProgress queue={queue} uploads={uploads} />
      {clash && <ReplaceDialog {...clash} onDecide={decide} />}
      {removing && (
        <RemoveDialog
          path={removing}
          onRemoved={onRemoved}
          onClose={() => setRemoving(undefined)}
        />
      )}
    </>
  )
}

/** The folder under whose heading an element stands. */
function folderAt(element: Element): string | undefined {
  return element.closest('[data-folder]')?.getAttribute('data-folder') ?? undefined
}

/** It scrolls into view, since the files may have been dropped far down the page. */
function Refusal({ text }: { text: string }) {
  const box = useRef<HTMLDivElement>(null)
  useEffect(() => void box.current?.scrollIntoView({ block: 'nearest' }), [])
  return (
    <div ref={box}>
      <Problem text={text} />
    </div>
  )
}

function DropHint({ folder }: { folder: string }) {
  return (
    <p className="pointer-events-none fixed inset-x-4 top-4 z-40 mx-auto w-fit rounded-full bg-primary px-4 py-2 text-sm font-medium text-primary-foreground shadow-lg">
      {folder ? t('Drop to add to {folder}', { folder }) : t('Drop to add at the top level')}
    </p>
  )
}
