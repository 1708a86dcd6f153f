import { readFile } from 'node:fs/promises'
import { basename } from 'node:path'
import { FlowhostError } from '../core/error.ts'
import { globalSlot } from '../core/global-slot.ts'
import { TextNode, type TextNodeInit } from './document.ts'

/** Documents, objects with `text` and `metadata`, or just the text. */
export type ReaderResult = string | TextNodeInit | readonly TextNodeInit[]

/** A function of a file's path, or an object shaped like a LlamaIndex reader. */
export type FileReader = (
  | ((path: string) => ReaderResult | Promise<ReaderResult>)
  | { loadData(path: string): ReaderResult | Promise<ReaderResult> }
  | { loadDataAsContent(bytes: Uint8Array, name: string): ReaderResult | Promise<ReaderResult> }
) & {
  /** Files are read again when it changes. Default: a hash of the reader's own source. */
  version?: unknown
}

// In an ejected project, a route in Next's own copy of this module may register a reader.
const registered = globalSlot('readers', () => new Map<string, FileReader>())

/**
 * Reads files with these extensions through `reader` everywhere in this process, in place of any
 * built-in reader. Returns a function that undoes it.
 */
export function registerReader(extensions: string | string[], reader: FileReader): () => void {
  if (
    typeof reader !== 'function' &&
    !['loadData', 'loadDataAsContent'].some((name) => name in Object(reader))
  ) {
    throw new FlowhostError('invalid_option', 'A reader is a function, or has loadData(path).')
  }
  const keys = [extensions].flat().map(suffixOf)
  for (const key of keys) registered.set(key, reader)
  return () => keys.forEach((key) => registered.get(key) === reader && registered.delete(key))
}

/** The reader with the longest extension that fits. Those in `own` win over registered ones. */
export function customReaderFor(
  path: string,
  own: Record<string, FileReader> = {},
): FileReader | undefined {
  const name = basename(path).toLowerCase()
  return [...Object.entries(own), ...registered]
    .map(([extension, reader]) => ({ suffix: suffixOf(extension), reader }))
    .filter(({ suffix }) => name.endsWith(suffix))
    .sort((a, b) => b.suffix.length - a.suffix.length)[0]?.reader
}

export async function callReader(reader: FileReader, path: string): Promise<TextNodeInit[]> {
  const result = await invoke(reader, path)
  if (typeof result === 'string') return [{ text: result }]
  return [result ?? []].flat().map((document) => ({ ...new TextNode(document), id_: document.id_ }))
}

async function invoke(reader: FileReader, path: string): Promise<ReaderResult> {
  if (typeof reader === 'function') return reader(path)
  if ('loadData' in reader) return reader.loadData(path)
  return reader.loadDataAsContent(await readFile(path), basename(path))
}

function suffixOf(extension: string): string {
  return `.${extension.replace(/^\./, '').toLowerCase()}`
}
