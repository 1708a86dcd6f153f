import type { TextNodeInit } from '../../document.ts'
import type { Archive } from '../archive.ts'
import { attributeOf, childOf, type Element, findAll, parseMarkup } from '../markup.ts'
import { linkedParts, officeBlocks, relationshipsOf } from './relationships.ts'
import { oneLine } from '../sections.ts'

/** Part names say nothing of a slide's place or of whose notes are whose: relationships do. */
export function readPptx(archive: Archive, main: string): TextNodeInit[] {
  const parts = new Map(relationshipsOf(archive, main).map(({ id, part }) => [id, part]))
  const slides = findAll(
    childOf(parseMarkup(archive.require(main)), 'presentation', 'sldIdLst'),
    'sldId',
  )

  return slides.map((entry, index) => {
    const part = parts.get(attributeOf(entry, 'id') ?? '')
    const links = relationshipsOf(archive, part ?? '')
    const slide = parseMarkup(archive.require(part), { consume: isSlideNumberOrDate })
    const titleShape = findAll(slide, 'sp').find((shape) => /title/i.test(placeholderOf(shape)))
    const title = oneLine(linesOf(titleShape ? [titleShape] : []))
    const notes = linesOf(
      linkedParts(archive, links, 'notesSlide')
        .flatMap((page) => findAll(page, 'sp'))
        .filter((shape) => !/^(sldNum|dt|hdr|ftr)$/.test(placeholderOf(shape))),
    )
    const body = linesOf([slide, ...linkedParts(archive, links, 'diagramData')])
    return {
      text: notes ? `${body}\n\nSpeaker notes: ${notes}`.trim() : body,
      metadata: { slide_number: index + 1, ...(title && { heading_path: title }) },
    }
  })
}

function linesOf(elements: Element[]): string {
  return elements
    .flatMap((element) => officeBlocks(element))
    .map(({ text }) => text)
    .join('\n')
}

function placeholderOf(shape: Element): string {
  return childOf(shape, 'nvSpPr', 'nvPr', 'ph')?.attributes.type ?? ''
}

function isSlideNumberOrDate(element: Element): boolean {
  return element.name === 'sp' && /^(sldNum|dt)$/.test(placeholderOf(element))
}
