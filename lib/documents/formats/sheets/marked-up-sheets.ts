import type { Part } from '../../blocks.ts'
import { placeCells } from '../../rendering/render-grid.ts'
import { readHtml } from '../html/html.ts'
import { childOf, childrenOf, findAll, textOf } from '../markup.ts'
import { tablePart } from '../table.ts'
import { decodeText } from '../text.ts'
import type { Unpacking } from '../unpacking.ts'
import { parseXml } from '../xml.ts'
import { dateText } from './date-text.ts'
import { NumberFormat } from './number-format.ts'
import { Sheet } from './sheet.ts'
import { findTables } from './table-finder.ts'

/** Banks and web shops export a page of HTML, or the XML of Excel 2003, under the name .xls. */
export function readMarkedUpSheets(bytes: Buffer, unpacking: Unpacking): Part[] {
  const text = decodeText(bytes)
  if (/<(\w+:)?Workbook\b/.test(text.slice(0, 2048))) return readXmlWorkbook(text, unpacking)
  let count = 0
  return readHtml(bytes).flatMap((block): Part[] => {
    if (block.kind !== 'table') return [{ metadata: {}, blocks: [block] }]
    const lines = placeCells(block.rows).map((slots) => ({
      cells: slots.map((slot) => slot.text),
      details: slots.map(({ row, column, isMerged }) =>
        isMerged ? { merge: `${row},${column}` } : undefined,
      ),
    }))
    return findTables(lines, `table ${++count}`).map(tablePart)
  })
}

function readXmlWorkbook(text: string, unpacking: Unpacking): Part[] {
  const workbook = parseXml(text)
  const formats = new Map(
    findAll(workbook, 'Style').map((style) => {
      const code = childOf(style, 'NumberFormat')?.attributes.Format ?? ''
      // Formats with a name, such as Fixed, hold letters that would read as a date.
      return [
        style.attributes.ID,
        new NumberFormat(code === 'Percent' ? '0%' : /[0#]/.test(code) ? code : ''),
      ]
    }),
  )
  return findAll(workbook, 'Worksheet').flatMap((worksheet) => {
    if (/Hidden/.test(textOf(childOf(worksheet, 'WorksheetOptions', 'Visible')))) return []
    const sheet = new Sheet(worksheet.attributes.Name, unpacking)
    let top = -1
    for (const row of findAll(worksheet, 'Row')) {
      top = (Number(row.attributes.Index) || top + 2) - 1
      let right = -1
      for (const cell of childrenOf(row, 'Cell')) {
        const { Index, MergeAcross, MergeDown, StyleID, HRef } = cell.attributes
        const left = (Number(Index) || right + 2) - 1
        const data = childOf(cell, 'Data')
        const [type, value] = [data?.attributes.Type, textOf(data)]
        right = left + (Number(MergeAcross) || 0)
        if (type === 'Number')
          sheet.setNumber(top, left, parseFloat(value), { format: formats.get(StyleID) })
        else sheet.setText(top, left, [{ text: type === 'DateTime' ? dateText(value) : value }])
        if (MergeAcross || MergeDown)
          sheet.merge({ top, left, bottom: top + (Number(MergeDown) || 0), right })
        sheet.link(top, left, HRef)
      }
    }
    return sheet.parts()
  })
}
