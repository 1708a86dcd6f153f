import type { Part } from '../../blocks.ts'
import { oneLine } from '../../rendering/render-runs.ts'
import { childOf, childrenOf, type Element, elementOf, findAll, textOf } from '../markup.ts'
import { runsOf } from '../paragraphs.ts'
import { dateText, timeOf } from '../sheets/date-text.ts'
import { type Formatted, percentage, withoutNoise } from '../sheets/number-format.ts'
import { bytesPerCell, mostColumns, Sheet } from '../sheets/sheet.ts'
import type { OdfFile, OdfText } from './odf-text.ts'

const countOf = (count: string | undefined): number => Math.max(1, parseInt(count ?? '') || 1)

/** The tables of one sheet, and then its text boxes and charts. */
export function readOdfSheet(table: Element, file: OdfFile, text: OdfText): Part[] {
  const { name } = table.attributes
  const sheet = new Sheet(name, file.unpacking)
  const columnStyles: (string | undefined)[] = []
  for (const { attributes } of findAll(table, 'table-column')) {
    const end = Math.min(
      mostColumns,
      columnStyles.length + countOf(attributes['number-columns-repeated']),
    )
    while (columnStyles.length < end) columnStyles.push(attributes['default-cell-style-name'])
  }

  let top = 0
  for (const row of findAll(table, 'table-row')) {
    const height = countOf(row.attributes['number-rows-repeated'])
    let left = 0
    for (const cell of childrenOf(row)) {
      const set = cell.attributes
      const width = countOf(set['number-columns-repeated'])
      const font = file.styles.named('table-cell', set['style-name'] ?? columnStyles[left])
      const lines = elementOf('', childrenOf(cell, 'p'))
      const runs = runsOf(text.blocks(lines))
      if (cell.name === 'table-cell' && (runs.length > 0 || set['value-type'])) {
        const value = valueOf(cell, oneLine(runs.map((run) => run.text).join('')))
        const link =
          runs.find((run) => run.link)?.link ??
          /HYPERLINK\("([^"#][^"]*)"/.exec(set.formula ?? '')?.[1]
        const stretches = runs.map(({ text, position = font.position, struck = font.struck }) => ({
          text,
          font: { name: font.name, position, struck },
        }))
        file.unpacking.spend((height * width - 1) * (bytesPerCell + textOf(cell).length))
        for (let at = 0; at < height * width; at += 1) {
          const [down, across] = [top + Math.floor(at / width), left + (at % width)]
          if (value) sheet.set(down, across, value, font)
          else sheet.setText(down, across, stretches, font)
          sheet.link(down, across, link)
        }
        const bottom = top + countOf(set['number-rows-spanned']) - 1
        const right = left + countOf(set['number-columns-spanned']) - 1
        if (bottom > top || right > left) sheet.merge({ top, left, bottom, right })
      }
      for (const { attributes } of childrenOf(cell, 'control'))
        sheet.prepend({ top, left, bottom: top }, file.controls.get(attributes.control) ?? '')
      left += width
    }
    top += height
  }

  const shapes = findAll(table, 'frame', 'custom-shape', 'rect', 'ellipse')
  // These are anchored to the page, and so belong to no cell.
  const controls = elementOf('', childrenOf(childOf(table, 'shapes'), 'control'))
  return sheet.parts([controls, ...shapes].flatMap((shape) => text.blocks(shape)))
}

/** A cell that is not text. The file holds its value, and also how its format showed that. */
function valueOf({ attributes: set }: Element, shown: string): Formatted | undefined {
  const type = set['value-type']
  if (type === 'boolean') return { value: String(set['boolean-value'] === 'true') }
  const places = /:\d\d[.,](\d{1,3})(?![\d.])/.exec(shown)?.[1]?.length ?? 0
  if (type === 'date') {
    const date = set['date-value'] ?? shown
    return { value: dateText(places > 0 ? date : date.replace(/\.\d+Z?$/, '')) }
  }
  if (type === 'time') {
    const [whole, hours, minutes, seconds] =
      /^PT(\d+)H(\d+)M([\d.]+)S$/.exec(set['time-value'] ?? '') ?? []
    return whole
      ? {
          value: timeOf(
            (Number(hours) + Number(minutes) / 60 + Number(seconds) / 3600) / 24,
            places,
          ),
        }
      : undefined
  }
  const value = withoutNoise(parseFloat(set.value ?? ''))
  if (!Number.isFinite(value) || type === 'string' || type === 'error') return undefined
  if (type === 'percentage') return percentage(value)

  const sign = shown.replace(/\d[\d.,'’\s/]*(E[+-]?\d+)?|[\s()#+−-]/gi, '')
  // Postcodes, telephone and article numbers keep their zeros and dashes in the format.
  if (/^[^\p{Sc}\d.,]*0\d+$|^[(\d][\d) ]*-[\d-]+$/u.test(shown)) return { value: shown }
  if (/^(true|false)$/i.test(shown)) return { value: shown.toLowerCase() }
  const currency = /^[A-Z]{3}$/.exec(set.currency ?? '')?.[0]
  // A format may show thousands, and its "k" would be wrong for the whole value.
  const isScaled =
    /\d/.test(shown) && Math.abs(value) >= 10 ** (shown.replace(/\D/g, '').length + 1)
  if (isScaled) return amountOf(value, currency ?? /\p{Sc}/u.exec(sign)?.[0])
  if (!sign) return amountOf(value, currency)
  // Such as Yes for 1.
  if (!/\d/.test(shown) && !/-/.test(shown)) return { value, shown: `${value} (${shown})` }
  // A format may hide the cents, and a reader would take $20 as exact.
  const digitsOf = (text: string): string => text.replace(/\D/g, '').replace(/^0+|0+$/g, '')
  const exact = value.toFixed(Math.abs(value) < 1 ? 6 : 2)
  if (digitsOf(shown).length < digitsOf(exact).length) shown = `${Number(exact)} ${sign}`
  const isShared = /^(\$|¥|kr\.?)$/.test(sign) && currency && !/^(USD|JPY)$/.test(currency)
  return isShared
    ? { value, shown: `${shown} (${currency})`, unit: currency }
    : { value, shown, unit: sign }
}

function amountOf(value: number, unit: string | undefined): Formatted {
  return unit ? { value, shown: `${value} ${unit}`, unit } : { value }
}
