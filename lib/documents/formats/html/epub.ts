import type { Part } from '../../blocks.ts'
import { skip } from '../../skipped.ts'
import { type Archive, resolveLink } from '../archive.ts'
import { findAll } from '../markup.ts'
import { parseXml } from '../xml.ts'
import { readHtml } from './html.ts'

/** Reads the chapters in the order of the spine, which need not be the order of their names. */
export function readEpub(archive: Archive): Part[] {
  const [rootFile] = findAll(parseXml(archive.require('META-INF/container.xml')), 'rootfile')
  const packagePath = rootFile?.attributes['full-path'] ?? 'content.opf'
  const book = parseXml(archive.require(packagePath))
  const links = new Map(
    findAll(book, 'item').map(({ attributes }) => [attributes.id, attributes.href]),
  )
  const chapters = findAll(book, 'itemref')
    .flatMap(({ attributes }) => links.get(attributes.idref) ?? [])
    .map((link) => resolveLink(packagePath, link))

  // Fonts are often encrypted in books that anyone may read, so only chapters count.
  const encrypted = findAll(archive.xml('META-INF/encryption.xml'), 'CipherReference')
  if (
    encrypted.some(({ attributes }) => chapters.includes(resolveLink('', attributes.URI ?? '')))
  ) {
    throw skip('password-protected', 'The book is locked with DRM. Use a copy without it.')
  }
  return chapters.map((chapter) => {
    const styleSheet = (link: string): string =>
      String(archive.get(resolveLink(chapter, link)) ?? '')
    return { metadata: {}, blocks: readHtml(archive.require(chapter), styleSheet) }
  })
}
