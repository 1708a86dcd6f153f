import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { fileLimits } from './file-limits.ts'
import { parseFile, parseTables } from './parse-file.ts'
import { SentenceSplitter } from './splitting/sentence-splitter.ts'
import { runQuery } from './tables/run-query.ts'

const sharedData = process.env.TEST_SHARED_DATA ?? ''
const pathOf = (name: string): string => join(sharedData, 'misread', name)
const read = (name: string) => parseFile(pathOf(name), { name, limits: fileLimits() })

async function sum(name: string, column: string) {
  const [table] = await parseTables(pathOf(name), fileLimits())
  return runQuery(table, { aggregates: [{ function: 'sum', column }] })
}

describe.skipIf(!sharedData)('files that are often misread', () => {
  test.each(
    Object.entries({
      'symbol.docx': 'Dose: 50 µg, store at ≤ 8 degrees.',
      'superscript.docx': '10⁶ cycles. The fee is $40² per visit.',
      'superscript.html': '10⁶ cycles. The cable costs $19⁹⁹.',
      'fraction.docx': 'Add 3/4 litre of oil.',
      'strikethrough.docx': 'Notice period: ~~30~~ 60 days.',
      'clause-numbers.docx': '2. Deposit 2.1 The deposit is 200 euros. 2.2 It is',
      'checkbox.docx': 'Pets allowed: ☐ Yes ☒ No',
      'merged.docx': 'Elm | Closed | Closed | Pottery',
      'rowspan.html': 'North | Brant | 15',
      'two-row-header.xlsx':
        'Shop: Harbour | Budget Q1: 10 | Budget Q2: 20 | Actual Q1: 13 | Actual Q2: 27',
      'merged-number.xlsx': 'Town: Brant | Fee: 12',
      'currency.xlsx': '$120.00 Item: Sail | Cost: €300.00 Item: Winch | Cost: ¥9,000',
      'key-value.xlsx':
        'Invoice number: INV-88 | Customer: Harbour Cafe | Due date: 2025-04-01 | Amount: 450',
      'shape-order.pptx': 'Allowed Gas stoves Forbidden Open fires',
      'chart.pptx': 'Spring | 412 Summer | 977',
      'link.docx': 'this form (https://forms.example/leave-request)',
      'mail.eml':
        'Subject: Shelf order From: shop@shop.example To: desk@shop.example The walnut shelf arrives on Friday at the café.',
      'stock.xls': 'item: walnut | stock: 7',
      'note.odt': 'The walnut shelf holds 20 kg.',
      'note.rtf': 'The walnut shelf holds 20 kg.',
    }),
  )('%s holds %j', async (name, phrase) => {
    const texts = (await read(name)).map(({ text }) => text)
    expect(texts.join(' ').replace(/\s+/g, ' ')).toContain(phrase)
  })

  test('sums are right, or refused', async () => {
    expect((await sum('two-row-header.xlsx', 'Actual Q2')).rows).toEqual([[72]])
    expect((await sum('stock.xls', 'stock')).rows).toEqual([[7]])
    expect(await sum('merged-number.xlsx', 'Fee')).toMatchObject({
      rows: [[31]],
      notes: [expect.stringContaining('merged')],
    })
    await expect(sum('currency.xlsx', 'Cost')).rejects.toThrow(/not in \$/)
  })

  test('every chunk of a long table names its columns', async () => {
    const nodes = new SentenceSplitter().getNodesFromDocuments(await read('long-table.docx'))
    expect(nodes.length).toBeGreaterThan(2)
    for (const { text } of nodes) expect(text).toMatch(/^plant \| height_cm \| spacing_cm\n/)
  })
})
