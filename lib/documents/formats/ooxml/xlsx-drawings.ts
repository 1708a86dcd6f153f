import type { Block } from '../../blocks.ts'
import { oneLine } from '../../rendering/render-runs.ts'
import type { EmbeddedObjects } from '../embedded-objects.ts'
import { parseHtml } from '../html/parse-html.ts'
import { checkbox } from '../inline/symbol-fonts.ts'
import { childOf, type Element, findAll, textOf } from '../markup.ts'
import type { Sheet } from '../sheets/sheet.ts'
import { graphicBlocks, shapeText } from './drawing.ts'
import { Relationships } from './relationships.ts'

const isCheckbox = (type = ''): boolean => /^(checkbox|radio)$/i.test(type)

/** The text boxes, charts and embedded objects of a sheet. Checkboxes go into the cells under them. */
export function readXlsxDrawings(
  source: Element,
  sheet: Sheet,
  links: Relationships,
  objects: EmbeddedObjects,
): Block[] {
  // Controls and objects are listed twice, once for older versions of Excel.
  const idsOf = (name: string, attribute = 'id'): (string | undefined)[] => [
    ...new Set(findAll(source, name).map(({ attributes }) => attributes[attribute])),
  ]
  if (links.partsOfType('control').length > 0) objects.leaveOutControl()
  addCheckboxes(sheet, links, idsOf('control'))
  const controls = idsOf('control', 'shapeId')
  return [
    ...links
      .partsOfType('drawing')
      .flatMap((part) => shapesIn(new Relationships(links.archive, part), part, controls)),
    ...idsOf('oleObject').flatMap((id) => objects.blocksOf(links.bytes(id))),
  ]
}

function shapesIn(links: Relationships, part: string, controls: (string | undefined)[]): Block[] {
  return findAll(links.archive.xml(part), 'sp', 'chart', 'relIds', 'Fallback').flatMap((shape) => {
    const { id = '', hidden } = childOf(shape, 'nvSpPr', 'cNvPr')?.attributes ?? {}
    if (shape.name === 'Fallback' || hidden === '1' || controls.includes(id)) return []
    return shape.name === 'sp' ? shapeText(shape, links) : graphicBlocks(shape, links)
  })
}

/** Form controls are drawn in VML, which Excel does not write as well-formed XML. */
function addCheckboxes(sheet: Sheet, links: Relationships, controls: (string | undefined)[]): void {
  const shapes = links
    .partsOfType('vmlDrawing')
    .flatMap((part) => findAll(parseHtml(String(links.archive.get(part) ?? '')), 'shape'))
    .filter((shape) => isCheckbox(childOf(shape, 'clientdata')?.attributes.objecttype))
  const settingOf = (shape: Element, name: string): string =>
    textOf(childOf(shape, 'clientdata', name)).trim()
  let ticks = shapes.map((shape) => settingOf(shape, 'checked') === '1')
  // LibreOffice saves the ticks only with the controls, which it lists in the same order.
  if (!ticks.includes(true)) {
    ticks = controls
      .flatMap((id) => findAll(links.archive.xml(links.part(id)), 'formControlPr'))
      .filter(({ attributes }) => isCheckbox(attributes.objectType))
      .map(({ attributes }) => attributes.checked === 'Checked')
  }
  for (const [index, shape] of shapes.entries()) {
    const [left = 0, , top = 0, , , , bottom = top] = settingOf(shape, 'anchor')
      .split(',')
      .map(Number)
    const label = oneLine(textOf(childOf(shape, 'textbox')))
    sheet.prepend({ top, left, bottom }, `${checkbox(ticks[index] === true)} ${label}`)
  }
}
