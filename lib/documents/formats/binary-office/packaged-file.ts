import { win32 } from 'node:path'
import { decodeCodePage } from '../code-pages.ts'
import type { Storage } from '../compound-file.ts'
import { beforeNul, Cursor } from './cursor.ts'

/** The stream in which an object of the first version of OLE keeps its content. */
export const nativeStream = '\x01ole10native'

/** A whole file that was put into a document, which shows it as an icon. */
export function packagedFileIn(object: Storage): { name: string; bytes: Buffer } | undefined {
  const contents = object.stream('Contents')
  if (contents?.toString('latin1', 0, 5) === '%PDF-')
    return { name: 'embedded.pdf', bytes: contents }

  const native = object.stream(nativeStream)
  if (native?.readUInt16LE(4) !== 2) return undefined
  const cursor = new Cursor(native, 6)
  const upToNul = (): string =>
    decodeCodePage(cursor.bytes(native.indexOf(0, cursor.at) + 1 - cursor.at), 1252)
  const [label, source] = [upToNul(), upToNul()]
  // The other kind is a link to a file.
  if (cursor.long() >>> 16 !== 3) return undefined
  cursor.bytes(cursor.long())
  const bytes = cursor.bytes(cursor.long())
  // The label may have been edited, and newer versions repeat the path in Unicode.
  const path = cursor.left > 8 ? cursor.text(cursor.long()) : beforeNul(source) || beforeNul(label)
  return { name: win32.basename(path), bytes }
}

/** What an object calls its kind, such as "Microsoft Visio Drawing". */
export function kindOf(object: Storage): string | undefined {
  const description = object.stream('\x01CompObj')?.toString('latin1', 32, 112)
  return /^[ -~\xa0-\xff]{3,}(?=\0)/.exec(description ?? '')?.[0]
}
