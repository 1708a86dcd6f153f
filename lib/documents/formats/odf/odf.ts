import { passwordProtected } from '../../skipped.ts'
import { type Block, paragraph, type Part, type PastedPicture } from '../../blocks.ts'
import { isBullet, oneLine } from '../../rendering/render-runs.ts'
import { type Archive, resolveLink } from '../archive.ts'
import type { EmbeddedObjects } from '../embedded-objects.ts'
import { mathMlEquation } from '../inline/equations.ts'
import { addressOf } from '../inline/fields.ts'
import { childOf, childrenOf, type Element, elementOf, findAll, textOf } from '../markup.ts'
import { distinctMargins, linkedTo } from '../paragraphs.ts'
import { boxAt, groupOf, type Shape, slidePart } from '../slide.ts'
import type { Unpacking } from '../unpacking.ts'
import { parseXml } from '../xml.ts'
import { readOdfSheet } from './odf-sheet.ts'
import { OdfStyles } from './odf-styles.ts'
import { controlsOf, type OdfFile, OdfText } from './odf-text.ts'

const pointsPer = new Map(
  Object.entries({ cm: 72 / 2.54, mm: 72 / 25.4, in: 72, pc: 12, px: 0.75 }),
)

/** An OpenDocument text, workbook, presentation, chart or, as a string, equation. */
export function readOdf(
  archive: Archive,
  unpacking: Unpacking,
  objects: EmbeddedObjects,
  folder = '',
): Part[] | string {
  if (!folder && archive.get('META-INF/manifest.xml')?.includes('encryption-data'))
    throw passwordProtected()
  const content = parseXml(archive.require(`${folder}content.xml`))
  const equation = childOf(content, 'math')
  if (equation) return mathMlEquation(equation)

  const styles = archive.xml(`${folder}styles.xml`)
  const [body] = childrenOf(findAll(content, 'body')[0])
  const file: OdfFile = {
    styles: new OdfStyles(styles, content),
    unpacking,
    controls: controlsOf(body),
    objectIn(element) {
      const inline = childOf(element, 'math')
      if (inline) return mathMlEquation(inline)
      const path = resolveLink(`${folder}content.xml`, element.attributes.href ?? '')
      if (!archive.has(`${path}/content.xml`)) return objects.read(archive.get(path))
      return objects.within((inner) => readOdf(archive, unpacking, inner, `${path}/`))
    },
  }
  const text = new OdfText(file)

  switch (body?.name) {
    case 'spreadsheet':
      return childrenOf(body, 'table')
        .filter(({ attributes }) => !file.styles.named('table', attributes['style-name']).isHidden)
        .flatMap((table) => readOdfSheet(table, file, text))
    case 'presentation':
    case 'drawing':
      return childrenOf(body, 'page').map((page, index) => {
        const shapes = shapesIn(page, text)
        const notes = shapesIn(childOf(page, 'notes'), text).flatMap(({ blocks }) => blocks)
        return { ...slidePart(index, shapes, notes), pictures: picturesIn(page, archive) }
      })
    case 'chart':
      return [{ metadata: {}, blocks: readOdfChart(body) }]
    default: {
      const marginText = new OdfText({ ...file, styles: new OdfStyles(styles) })
      const margins = findAll(styles, 'master-page').flatMap((page) =>
        childrenOf(page).map((margin) => marginText.blocks(margin)),
      )
      const blocks = text.blocks(body).concat(distinctMargins(margins))
      return [{ metadata: {}, blocks, pictures: picturesIn(body, archive) }]
    }
  }
}

/** Leaves out deleted pictures, those in notes, and the previews of tables and objects. */
function picturesIn(root: Element | undefined, archive: Archive): PastedPicture[] {
  const names = findAll(root, 'image', 'tracked-changes', 'notes')
    .map(({ attributes }) => resolveLink('content.xml', attributes.href ?? ''))
    .filter((name) => archive.has(name) && !/^ObjectReplacements\/|TablePreview|\.svg$/.test(name))
  return [...new Set(names)].map((name) => ({ name, open: () => archive.require(name) }))
}

function shapesIn(parent: Element | undefined, text: OdfText): Shape[] {
  return childrenOf(parent).flatMap((shape): Shape | Shape[] => {
    const { class: kind = '', x, y, width, height, transform = '' } = shape.attributes
    if (/^(notes|forms|annotation)$/.test(shape.name) || /^(page-number|date-time)$/.test(kind))
      return []
    if (shape.name === 'g' || shape.name === 'a') return groupOf(shapesIn(shape, text))
    const [, left = x, top = y] = /translate\s*\(\s*([^\s,]+)[\s,]+([^\s)]+)/.exec(transform) ?? []
    // A bullet before each line of a slide says nothing.
    const blocks = text
      .blocks(elementOf('', [shape]))
      .map((block): Block =>
        block.kind === 'item' && isBullet(block.marker)
          ? { kind: 'paragraph', runs: block.runs }
          : block,
      )
    const link = parent?.name === 'a' ? parent : findAll(shape, 'event-listener')[0]
    return {
      blocks: linkedTo(addressOf(link?.attributes.href), blocks),
      box: boxAt(points(left), points(top), points(width), points(height)),
      isTitle: kind === 'title',
    }
  })
}

function points(length = ''): number {
  return parseFloat(length) * (pointsPer.get(length.slice(-2)) ?? 1)
}

/** A chart keeps a copy of its data as a table. That of a scatter chart has x in any column. */
function readOdfChart(chart: Element): Block[] {
  const words = (element: Element): string =>
    oneLine(childrenOf(element, 'p').map(textOf).join(' '))
  const xColumns = findAll(chart, 'domain').map(
    ({ attributes }) =>
      parseInt(/\.\$?([A-Z])\$?\d/.exec(attributes['cell-range-address'] ?? '')?.[1] ?? '', 36) -
      10,
  )
  const texts = findAll(chart, 'table-row').map((row) =>
    childrenOf(row, 'table-cell').map((cell) =>
      (words(cell) || (cell.attributes.value ?? '')).replace(/^NaN$/, ''),
    ),
  )
  const firstUsed = texts.some(([label]) => label) ? 0 : 1
  texts[0] &&= texts[0].map((name, at) => (xColumns.includes(at) ? 'x' : name || 'Category'))
  const rows = texts.map((row) => row.slice(firstUsed).map((text) => ({ runs: [{ text }] })))
  return [
    ...findAll(chart, 'title', 'subtitle').map(words).map(paragraph),
    { kind: 'table', rows, headerRows: 1 },
  ]
}
