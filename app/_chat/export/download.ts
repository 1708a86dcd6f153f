import { type Artifact, extensionOf } from '../canvas/artifact.ts'

const extensions = new Map([
  ['markdown', 'md'],
  ['javascript', 'js'],
  ['typescript', 'ts'],
  ['react', 'jsx'],
  ['python', 'py'],
  ['ruby', 'rb'],
  ['rust', 'rs'],
  ['kotlin', 'kt'],
  ['csharp', 'cs'],
  ['c#', 'cs'],
  ['c++', 'cpp'],
  ['bash', 'sh'],
  ['shell', 'sh'],
])

/** A name that every file system accepts, with an extension that fits the content. */
export function fileNameOf({ kind, title, language }: Artifact): string {
  const last = kind === 'code' ? (title.split(/[/\\]/).at(-1) ?? '') : title
  const name = last.replace(/[\p{Cc}\s/\\:*?"<>|]+/gu, ' ').trim() || 'artifact'
  const extension = extensions.get(language) ?? (/^\w{1,5}$/.test(language) ? language : 'txt')
  const named = kind === 'code' ? /\.|file$/.test(name) : extensionOf(name) === extension
  return named ? name : `${name}.${extension}`
}

export function download(fileName: string, content: string | Blob): void {
  const link = document.createElement('a')
  link.href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }))
  link.download = fileName
  link.click()
  // Safari reads the blob some time after the click.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000)
}
