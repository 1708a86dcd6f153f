import { createHash } from 'node:crypto'
import { customReaderFor, type FileReader } from './custom-readers.ts'

/** Raise it with any change to the built-in readers or the renderer that alters a file's text. */
const builtInVersion = 2
/** Raise it with any change to where chunks are cut. */
const splitterVersion = 2

/** Changes whenever the text or the chunks of a file with this name would. */
export function readerVersion(name: string): string {
  const custom = customReaderFor(name)
  const reader = custom ? `custom ${identityOf(custom)}` : `built-in ${builtInVersion}`
  return `${reader}, splitter ${splitterVersion}`
}

function identityOf(reader: FileReader): string {
  if ('version' in reader && reader.version !== undefined) return String(reader.version)
  const code =
    typeof reader === 'function'
      ? reader
      : 'loadData' in reader
        ? reader.loadData
        : reader.loadDataAsContent
  return createHash('sha256').update(String(code)).digest('hex').slice(0, 16)
}
