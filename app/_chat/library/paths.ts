/** A file, and its path: below the folder that it was picked from, or below `data/`. */
export interface PlacedFile {
  path: string
  file: File
}

/** With its closing slash. It is empty at the top. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/') + 1)
}

export function nameOf(path: string): string {
  return path.slice(folderOf(path).length)
}

export function extensionOf(path: string): string {
  return /\.[^./]+$/.exec(path)?.[0].toLowerCase() ?? ''
}

/** The folders that hold `path`, innermost first. */
export function foldersAbove(path: string): string[] {
  const folder = folderOf(path)
  return folder ? [folder, ...foldersAbove(folder.slice(0, -1))] : []
}

/** The folder that someone means by `typed`, or undefined if no folder may have that name. */
export function toFolder(typed: string): string | undefined {
  const names = typed.split(/[/\\]/).flatMap((name) => name.trim() || [])
  return names.some(isHidden) ? undefined : names.map((name) => `${name}/`).join('')
}

/** What a file manager hides, and the server does not take: `.DS_Store`, or all of `.git/`. */
export function isHidden(path: string): boolean {
  return /(^|\/)\./.test(path)
}

export function encodePath(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/')
}

/** The innermost folder that holds all of `paths`. */
export function commonFolder([first = '', ...others]: string[]): string {
  const holdsAll = (folder: string): boolean => others.every((path) => path.startsWith(folder))
  return foldersAbove(first).find(holdsAll) ?? ''
}

/** The top comes first, and each folder once, though its files may not be next to each other. */
export function byFolder<Item extends { path: string }>(items: Item[]): [string, Item[]][] {
  const groups = new Map<string, Item[]>()
  for (const item of items) {
    const folder = folderOf(item.path)
    groups.set(folder, [...(groups.get(folder) ?? []), item])
  }
  return [...groups].sort(([one], [other]) => (one < other ? -1 : 1))
}
