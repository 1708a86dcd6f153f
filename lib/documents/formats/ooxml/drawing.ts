import type { Block, GridCell, PastedPicture, Run } from '../../blocks.ts'
import { isBullet } from '../../rendering/render-runs.ts'
import { officeEquation } from '../inline/equations.ts'
import { SlideNumbering } from '../inline/list-numbers.ts'
import { shownIn } from '../inline/symbol-fonts.ts'
import { childOf, childrenOf, type Element, findAll, textOf } from '../markup.ts'
import { equationAfter, linkedTo, paragraphBlock, runsOf } from '../paragraphs.ts'
import { readChart } from './chart.ts'
import { preferredVersion, type Relationships } from './relationships.ts'

/** A table, a chart or SmartArt, as slides, documents and workbooks all store them. */
export function graphicBlocks(graphic: Element, links: Relationships): Block[] {
  if (graphic.name === 'tbl') return [tableOf(graphic, links)]
  const { id, dm } = graphic.attributes
  const part = links.archive.xml(links.part(graphic.name === 'chart' ? id : dm))
  return graphic.name === 'chart' ? readChart(part) : shapeText(part, links)
}

const holdOtherPictures = ['del', 'moveFrom', 'buBlip', 'object', 'graphicFrame', 'Fallback']

/** The pictures in a document or on a slide, but for deleted ones, bullets and previews. */
export function picturesIn(root: Element, links: Relationships): PastedPicture[] {
  if (links.partsOfType('image').length === 0) return []
  const names = findAll(root, 'blip', 'imagedata', ...holdOtherPictures)
    .filter(({ name }) => name === 'blip' || name === 'imagedata')
    .flatMap(({ attributes }) => links.part(attributes.embed ?? attributes.id) ?? [])
  return [...new Set(names)].map((name) => ({ name, open: () => links.archive.require(name) }))
}

/** The paragraphs of a shape. `listStyles` are those that it inherits, nearest first. */
export function shapeText(
  shape: Element,
  links: Relationships,
  listStyles: (Element | undefined)[] = [],
): Block[] {
  const numbering = new SlideNumbering()
  const blocks = findAll(shape, 'p').flatMap((paragraph) => {
    const runs: Run[] = []
    addRuns(paragraph, links, runs)
    if (runs.length === 0) return []
    const own = childOf(paragraph, 'pPr')
    const depth = Math.min(8, Math.abs(Math.floor(Number(own?.attributes.lvl))) || 0)
    const bullet = [own, ...listStyles.map((style) => childOf(style, `lvl${depth + 1}pPr`))]
      .flatMap((properties) => findAll(properties, 'buAutoNum', 'buChar', 'buNone', 'buBlip'))
      .at(0)
    const { type, startAt = 1, char = '' } = bullet?.attributes ?? {}
    const number = numbering.next(depth, type, Number(startAt))
    const sign = shownIn(char, childOf(own, 'buFont')?.attributes.typeface)
    const mark = isBullet(sign) || /\p{L}/u.test(sign) ? undefined : sign
    return paragraphBlock(runs, { marker: number ?? mark, depth })
  })
  const link = childOf(shape, 'nvSpPr', 'cNvPr', 'hlinkClick')
  return linkedTo(links.address(link?.attributes.id), blocks)
}

function addRuns(parent: Element | undefined, links: Relationships, runs: Run[]): void {
  for (const element of childrenOf(parent)) {
    const { name } = element
    if (name === 'br') runs.push({ text: '\n' })
    else if (name === 'r' || name === 'fld') runs.push(runOf(element, links))
    else if (name === 'm')
      runs.push({
        text: equationAfter(runs, officeEquation({ ...element, name: 'oMath', attributes: {} })),
      })
    else if (name === 'AlternateContent') addRuns(preferredVersion(element), links, runs)
  }
}

function runOf(run: Element, links: Relationships): Run {
  const properties = childOf(run, 'rPr')
  const fontFor = (script: string): string | undefined =>
    childOf(properties, script)?.attributes.typeface
  const { baseline = '', strike = 'noStrike' } = properties?.attributes ?? {}
  const shift = parseFloat(baseline)
  return {
    text: shownIn(textOf(childOf(run, 't')), fontFor('latin'), fontFor('sym')),
    position: shift > 0 ? 'superscript' : shift < 0 ? 'subscript' : undefined,
    struck: strike !== 'noStrike',
    link: links.address(childOf(properties, 'hlinkClick')?.attributes.id),
  }
}

function tableOf(table: Element, links: Relationships): Block {
  const isCovered = ({ attributes }: Element): boolean =>
    /1|true/.test(`${attributes.hMerge}${attributes.vMerge}`)
  const cellOf = (cell: Element): GridCell => ({
    runs: runsOf(shapeText(cell, links)),
    columnSpan: Number(cell.attributes.gridSpan ?? 1),
    rowSpan: Number(cell.attributes.rowSpan ?? 1),
  })
  const rows = childrenOf(table, 'tr').map((row) =>
    childrenOf(row, 'tc')
      .filter((cell) => !isCovered(cell))
      .map(cellOf),
  )
  return { kind: 'table', rows }
}
