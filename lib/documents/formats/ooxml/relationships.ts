import { posix } from 'node:path'
import { type Archive, resolveLink } from '../archive.ts'
import {
  attributeOf,
  childOf,
  childrenOf,
  type Element,
  findAll,
  parseMarkup,
  textOf,
} from '../markup.ts'
import { type Block, tableBlock } from '../sections.ts'

export interface Relationship {
  id: string
  /** The last word of its type, such as `slide`, which strict and transitional files share. */
  type: string
  part: string
}

/** What a part of an Office file links to. The file's own links are those of the part `''`. */
export function relationshipsOf(archive: Archive, part: string): Relationship[] {
  const source = archive.get(
    posix.join(posix.dirname(part), '_rels', `${posix.basename(part)}.rels`),
  )
  return findAll(parseMarkup(source ?? ''), 'Relationship')
    .filter(({ attributes }) => attributes.TargetMode !== 'External')
    .map(({ attributes: { Id = '', Type = '', Target = '' } }) => ({
      id: Id,
      type: posix.basename(Type),
      part: resolveLink(part, Target),
    }))
}

/** The parts of one type that `links` lead to, parsed. */
export function linkedParts(archive: Archive, links: Relationship[], type: string): Element[] {
  return links
    .filter((link) => link.type === type)
    .map(({ part }) => parseMarkup(archive.get(part) ?? ''))
}

export interface OfficeTextOptions {
  /** Makes a paragraph a heading or a list item. */
  describe?: (paragraph: Element, text: string) => Block
  /** The text of the footnote or endnote that an element refers to. */
  noteFor?: (reference: Element) => string | undefined
}

/** Tracked deletions, properties (which hold tab stops), and pronunciation guides. */
const unread = new Set(['del', 'moveFrom', 'pPr', 'rPr', 'rt'])
const characters = new Map(Object.entries({ tab: '\t', br: '\n', cr: '\n', noBreakHyphen: '-' }))

/** Paragraphs and tables, which Word and PowerPoint write with the same element names. */
export function officeBlocks(parent: Element, options: OfficeTextOptions = {}): Block[] {
  return shownChildren(parent).flatMap((element) => {
    if (element.name === 'p') return paragraphBlocks(element, options)
    if (element.name !== 'tbl') return officeBlocks(element, options)
    const cellText = (cell: Element): string =>
      officeBlocks(cell, options)
        .map(({ text }) => text)
        .join(' ')
    return [tableBlock(findAll(element, 'tr').map((row) => findAll(row, 'tc').map(cellText)))]
  })
}

/** A paragraph, followed by the text boxes and notes that are anchored in it. */
function paragraphBlocks(paragraph: Element, options: OfficeTextOptions): Block[] {
  const anchored: Block[] = []
  const read = (element: Element): string => {
    if (element.name === 't') return textOf(element)
    const note = options.noteFor?.(element)
    if (note) anchored.push({ text: note })
    if (element.name !== 'txbxContent') {
      return characters.get(element.name) ?? shownChildren(element).map(read).join('')
    }
    anchored.push(...officeBlocks(element, options))
    return ''
  }
  const text = read(paragraph).trim()
  return text ? [options.describe?.(paragraph, text) ?? { text }, ...anchored] : anchored
}

function shownChildren(parent: Element): Element[] {
  const children = childrenOf(parent).filter(
    (child) => !unread.has(child.name) && !isHiddenRun(child),
  )
  if (parent.name !== 'AlternateContent') return children
  // Text boxes and equations are stored twice, once for older versions of Office.
  return children.filter((version) => findAll(version, 't').length > 0).slice(0, 1)
}

function isHiddenRun(element: Element): boolean {
  const vanish = element.name === 'r' && childOf(element, 'rPr', 'vanish')
  return Boolean(vanish && !/^(0|false|off)$/.test(attributeOf(vanish, 'val') ?? ''))
}
