import { useEffect, useEffectEvent, useState, useSyncExternalStore } from 'react'
import { t } from '../text/text.ts'
import { useAction } from '../widgets/use-action.ts'
import type { Clash } from './dialogs.tsx'
import { putDocument, takenAmong } from './documents.ts'
import { extensionOf, isHidden, type PlacedFile, toFolder } from './paths.ts'
import { askForFiles } from './picked-files.ts'
import { isUnfinished, UploadQueue } from './upload-queue.ts'

/** Adds and replaces files. `onArrived` is called when the first has arrived, and the last. */
export function useUploads(onArrived: () => void) {
  const [queue] = useState(() => new UploadQueue(putDocument))
  const uploads = useSyncExternalStore(queue.subscribe, queue.getUploads)
  const [clash, setClash] = useState<Clash>()
  const { run, problem } = useAction()

  const hasArrivals = uploads.some(({ state }) => state === 'done')
  const isBusy = uploads.some(isUnfinished)
  const report = useEffectEvent(onArrived)
  useEffect(() => {
    if (hasArrivals) report()
  }, [hasArrivals, isBusy])

  const add = (picking: Promise<PlacedFile[]>, typedFolder: string) =>
    run(async () => {
      const picked = await picking
      if (picked.length === 0) return
      const files = placeIn(typedFolder, picked)
      const taken = await takenAmong(files.map(({ path }) => path))
      if (taken.size > 0) setClash({ files, taken })
      else queue.add(files)
    })

  const replace = (path: string) =>
    run(async () => {
      const extension = extensionOf(path)
      const [picked] = await askForFiles({ accept: extension })
      if (!picked) return
      if (extensionOf(picked.path) !== extension) {
        throw new Error(t('Only a file of the same kind can replace {name}.', { name: path }))
      }
      queue.add([{ path, file: picked.file, mayReplace: true }])
    })

  function decide(files: PlacedFile[]): void {
    setClash(undefined)
    if (files.length === 0) return
    queue.add(files.map((file) => ({ ...file, mayReplace: clash?.taken.has(file.path) })))
  }

  return { queue, uploads, clash, problem, add, replace, decide }
}

function placeIn(typedFolder: string, picked: PlacedFile[]): PlacedFile[] {
  const folder = toFolder(typedFolder)
  const shown = picked.filter(({ path }) => !isHidden(path))
  if (folder === undefined || shown.length === 0) {
    throw new Error(t('Nothing was added. The name of a file or folder cannot start with a dot.'))
  }
  return shown.map(({ path, file }) => ({ path: folder + path, file }))
}
