import { isHidden, type PlacedFile } from './paths.ts'

function pickedFiles(files: Iterable<File>): PlacedFile[] {
  return [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file }))
}

/** Call it during the drop event, after which the browser empties `items`. */
export async function droppedFiles({ items }: DataTransfer): Promise<PlacedFile[]> {
  const found = [...items].map((item) => {
    const entry = item.webkitGetAsEntry()
    if (entry) return filesIn(entry)
    // What is dragged out of a mail program or another page is on no disk, and has no entry.
    const file = item.getAsFile()
    return pickedFiles(file ? [file] : [])
  })
  return (await Promise.all(found)).flat()
}

async function filesIn(entry: FileSystemEntry): Promise<PlacedFile[]> {
  const path = entry.fullPath.slice(1)
  if (entry.isFile) {
    const file = await new Promise<File>((...settle) =>
      (entry as FileSystemFileEntry).file(...settle),
    )
    return [{ path, file }]
  }
  if (isHidden(path)) return []
  const reader = (entry as FileSystemDirectoryEntry).createReader()
  const found: PlacedFile[][] = []
  // A large folder comes in batches, and the last one is empty.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle))
    if (batch.length === 0) return found.flat()
    found.push(...(await Promise.all(batch.map(filesIn))))
  }
}

/** Opens the browser's picker. It gives nothing if that is cancelled. */
export function askForFiles(
  options: Partial<Pick<HTMLInputElement, 'multiple' | 'webkitdirectory' | 'accept'>>,
): Promise<PlacedFile[]> {
  const input = Object.assign(document.createElement('input'), options, {
    type: 'file',
    hidden: true,
  })
  // Safari sends no event to an input that is not in the document.
  document.body.append(input)
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => {
      resolve(pickedFiles(input.files ?? []))
      input.remove()
    }
    input.click()
  })
}
