import type { TextNodeInit } from '../../document.ts'
import type { Archive } from '../archive.ts'
import { attributeOf, childOf, type Element, findAll, parseMarkup } from '../markup.ts'
import { linkedParts, officeBlocks, relationshipsOf } from './relationships.ts'
import { type Block, toSections } from '../sections.ts'

/** Notes follow the paragraph that cites them, and page headers and footers come once, last. */
export function readDocx(archive: Archive, main: string): TextNodeInit[] {
  const links = relationshipsOf(archive, main)
  const parts = (type: string): Element[] => linkedParts(archive, links, type)
  const styles = new Map(
    findAll(parts('styles')[0], 'style').map((style) => [attributeOf(style, 'styleId'), style]),
  )
  const notes = new Map(
    [...parts('footnotes'), ...parts('endnotes')]
      .flatMap((part) => findAll(part, 'footnote', 'endnote'))
      .map((note) => [`${note.name}Reference ${attributeOf(note, 'id')}`, plainText(note)]),
  )

  const blocks = officeBlocks(parseMarkup(archive.require(main)), {
    describe: (paragraph, text) => describe(paragraph, text, styles),
    noteFor: (element) =>
      element.name.endsWith('noteReference')
        ? notes.get(`${element.name} ${attributeOf(element, 'id')}`)
        : undefined,
  })
  const extras = new Set(
    [...parts('diagramData'), ...parts('header'), ...parts('footer')].map(plainText),
  )
  const worded = [...extras].filter((text) => /\p{L}/u.test(text))
  return toSections([...blocks, ...worded.map((text) => ({ text }))])
}

type Styles = Map<string | undefined, Element>

function describe(paragraph: Element, text: string, styles: Styles): Block {
  const level = headingLevel(paragraph, styles)
  if (level !== undefined) return { text, heading: { level, title: text } }
  return { text: childOf(paragraph, 'pPr', 'numPr') ? `- ${text}` : text }
}

/** A style's id is translated with Word, but its name and outline level are not. */
function headingLevel(paragraph: Element, styles: Styles): number | undefined {
  const valueAt = (element: Element | undefined, ...path: string[]): string | undefined =>
    attributeOf(childOf(element, ...path), 'val')
  let outline = valueAt(paragraph, 'pPr', 'outlineLvl')
  const seen = new Set<string>()

  for (let id = valueAt(paragraph, 'pPr', 'pStyle'); id && !outline && !seen.has(id);) {
    seen.add(id)
    const style = styles.get(id)
    const named = /^(?:title|heading ?(\d))$/i.exec(valueAt(style, 'name') ?? id)
    if (named) return Number(named[1] ?? 0)
    outline = valueAt(style, 'pPr', 'outlineLvl')
    id = valueAt(style, 'basedOn')
  }
  // Level 9 is body text.
  return Number(outline) < 9 ? Number(outline) + 1 : undefined
}

function plainText(element: Element): string {
  return officeBlocks(element)
    .map(({ text }) => text)
    .join('\n')
}
