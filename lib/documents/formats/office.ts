import { paragraph, type Part } from '../blocks.ts'
import { withPicturesRead } from '../ocr/pasted-pictures.ts'
import { passwordProtected, skip } from '../skipped.ts'
import { Archive } from './archive.ts'
import { readDoc } from './binary-office/doc.ts'
import { readEquationObject } from './binary-office/equation-editor.ts'
import { kindOf, packagedFileIn } from './binary-office/packaged-file.ts'
import { readPpt } from './binary-office/ppt.ts'
import { readXls } from './binary-office/xls.ts'
import { isCompoundFile, openCompoundFile, type Storage } from './compound-file.ts'
import { EmbeddedObjects } from './embedded-objects.ts'
import { readEpub } from './html/epub.ts'
import { mailParts } from './mail/mail.ts'
import { isMsg, readMsg } from './mail/msg.ts'
import { readOdf } from './odf/odf.ts'
import { readDocx } from './ooxml/docx.ts'
import { readPptx } from './ooxml/pptx.ts'
import { Relationships } from './ooxml/relationships.ts'
import { readXlsx } from './ooxml/xlsx.ts'
import type { Opening } from './opening.ts'
import { readRtf } from './rtf/rtf.ts'
import { readMarkedUpSheets } from './sheets/marked-up-sheets.ts'

/** A file of an office suite or a mail program. */
export async function readOfficeFile(
  format: 'office' | 'mail' | 'rtf' | 'marked-up sheets',
  bytes: Buffer,
  opening: Opening,
): Promise<Part[]> {
  const { unpacking } = opening
  if (format === 'rtf') return withPicturesRead([readRtf(bytes, objectsOf(opening))], opening)
  if (format === 'marked-up sheets') return readMarkedUpSheets(bytes, unpacking)
  if (format === 'mail') {
    const { readEml } = await import('./mail/eml.ts')
    return mailParts(await readEml(bytes, unpacking), opening)
  }
  const storage = isCompoundFile(bytes) ? openCompoundFile(bytes, unpacking) : undefined
  if (storage && isMsg(storage)) {
    return mailParts(readMsg(storage, unpacking, objectsOf(opening)), opening)
  }
  const content = readContainer(storage ?? bytes, opening)
  if (typeof content === 'string') return [{ metadata: {}, blocks: [paragraph(content)] }]
  return withPicturesRead(content, opening)
}

function objectsOf(opening: Opening): EmbeddedObjects {
  return new EmbeddedObjects(opening, readContainer)
}

/** A zip archive or a compound file, by what it holds. An equation on its own is a string. */
function readContainer(file: Buffer | Storage, opening: Opening): Part[] | string {
  if (!Buffer.isBuffer(file)) return readStorage(file, opening)
  if (isCompoundFile(file)) return readStorage(openCompoundFile(file, opening.unpacking), opening)
  return readArchive(new Archive(file, opening.unpacking), opening)
}

function readArchive(archive: Archive, opening: Opening): Part[] | string {
  const usual = ['word/document.xml', 'xl/workbook.xml', 'ppt/presentation.xml']
  const declared = new Relationships(archive, '').partsOfType('officeDocument')
  const main = [...declared, ...usual].find((part) => archive.has(part)) ?? ''
  if (main.endsWith('.bin'))
    throw skip('unsupported-format', 'The workbook is in the binary format XLSB. Save it as XLSX.')
  if (main.startsWith('word/')) return readDocx(archive, main, objectsOf(opening))
  if (main.startsWith('ppt/')) return readPptx(archive, main, objectsOf(opening))
  if (main.startsWith('xl/')) return readXlsx(archive, main, opening.unpacking, objectsOf(opening))
  if (archive.has('META-INF/container.xml')) return readEpub(archive)
  if (archive.has('encrypted-package')) throw passwordProtected()
  if (archive.has('content.xml')) return readOdf(archive, opening.unpacking, objectsOf(opening))
  throw skip(
    'corrupt',
    'The file is a zip archive, but holds no document, workbook, slides or book.',
  )
}

function readStorage(storage: Storage, opening: Opening): Part[] | string {
  const { unpacking } = opening
  const has = (name: string): boolean => storage.names.includes(name)
  // Office wraps a locked file of its new formats in the container of its old ones.
  if (has('encryptedpackage')) throw passwordProtected()
  if (has('worddocument')) return readDoc(storage, unpacking, objectsOf(opening))
  if (has('powerpoint document')) return readPpt(storage, unpacking, objectsOf(opening))
  if (has('workbook') || has('book')) return readXls(storage, unpacking, objectsOf(opening))
  const equation = storage.stream('Equation Native')
  if (equation) return readEquationObject(equation)
  const packed = storage.stream('Package') ?? storage.stream('package_stream')
  if (packed) return readArchive(new Archive(packed, unpacking), opening)
  const file = packagedFileIn(storage)
  if (file) return objectsOf(opening).attach(file.name, file.bytes)
  const kind = kindOf(storage)
  const reason = kind
    ? `Its format, "${kind}", cannot be read.`
    : 'It holds no Word, Excel or PowerPoint content.'
  throw skip('unsupported-format', reason)
}
