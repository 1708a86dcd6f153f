import { createHash } from 'node:crypto'
import { customReaderFor, type FileReader } from './custom-readers.ts'
import { mayNeedOcr } from './format-of.ts'
import { ocrLanguages } from './ocr/languages.ts'

/** Raise it with any change to the built-in readers or the renderer that alters a file's text. */
export const builtInVersion = 3
/** Raise it with any change to where chunks are cut. */
const splitterVersion = 2

/** Changes whenever the text or the chunks of a file with this name would. */
export function readerVersion(name: string): string {
  const custom = customReaderFor(name)
  const reader = custom
    ? `custom ${identityOf(custom)}`
    : [`built-in ${builtInVersion}`, ...(mayNeedOcr(name) ? ocrLanguages() : [])].join(' ')
  return `${reader}, splitter ${splitterVersion}`
}

function identityOf(reader: FileReader): string {
  if (reader.version !== undefined) return String(reader.version)
  const code =
    typeof reader === 'function'
      ? reader
      : 'loadData' in reader
        ? reader.loadData
        : reader.loadDataAsContent
  return createHash('sha256').update(`${reader.constructor} ${code}`).digest('hex').slice(0, 16)
}
