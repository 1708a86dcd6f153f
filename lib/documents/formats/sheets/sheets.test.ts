import { expect, test } from 'vitest'
import {
  odfFile,
  relationships,
  sheetData,
  workbookFile,
  zipFile,
} from '../../fixtures/archives.ts'
import { parseText, tablesOf } from '../../fixtures/parse.ts'
import { renderParts } from '../../rendering/render.ts'
import { runQuery } from '../../tables/run-query.ts'
import { readCsv } from '../csv.ts'
import { Unpacking } from '../unpacking.ts'
import { NumberFormat } from './number-format.ts'
import { Sheet } from './sheet.ts'
import { findTables } from './table-finder.ts'

const sumOf = (column: string) => ({ aggregates: [{ function: 'sum' as const, column }] })
const merges = (...ranges: string[]) =>
  ranges.map((range) => `<mergeCell ref="${range}"/>`).join('')

test.each([
  [
    'Shop,Budget,,Actual,\n,Q1,Q2,Q1,Q2\nHill,1,2,3,4',
    ['Shop', 'Budget Q1', 'Budget Q2', 'Actual Q1', 'Actual Q2'],
  ],
  ['Plan\n\n,Budget,\nShop,Q1,Q2\nHill,1,2', ['Shop', 'Budget Q1', 'Budget Q2']],
  [
    'Shop,Plan,,Real,\n,2023,2024,2023,2024\nHill,1,2,3,4',
    ['Shop', 'Plan 2023', 'Plan 2024', 'Real 2023', 'Real 2024'],
  ],
  ['Exported by,Ann,,\nid,qty,price,tax\n1,2,3,4', ['id', 'qty', 'price', 'tax']],
  ['name,,note\nAnn,Lee,\nBo,Ek,late', ['name', 'column 2', 'note']],
  [
    'Invoice,INV-88\nCustomer,Cafe\nDue,2025-04-01\nAmount,450',
    ['Invoice', 'Customer', 'Due', 'Amount'],
  ],
  ['Name:,Ann,City:,Oslo\nRole:,Cook,Team:,Blue', ['Name', 'City', 'Role', 'Team']],
  ['Invoice,INV-88,ok\nCustomer,Cafe\nAmount,450,net', ['Invoice', 'Customer', 'Amount']],
  ['Name,Ann Lee\nDepartment,Sales\nCity,Oslo', ['Name', 'Department', 'City']],
  ['Name,Team\nAnn,Sales\nBo,Blue', ['Name', 'Team']],
  ['Kind,Spent\nPhone,30\nWebsite,20', ['Kind', 'Spent']],
  ['item,stock\ntea,ask\ncake,4\njam,2', ['item', 'stock']],
  ['product,model\nPump,A100\nLamp,Pro\nFan,Max', ['product', 'model']],
])('%j has the columns %j', (text, columns) => {
  expect(readCsv(text).map((table) => table.columns)).toEqual([columns])
})

test.each([
  [
    'Product,Net,Gross/name,weight,weight/Tea,1,2',
    'Product name: Tea | Net weight: 1 | Gross weight: 2',
  ],
  ['Account,Opening/Holder,Balance/Ann,1', 'Account Holder: Ann | Opening Balance: 1'],
  [
    'Shop,Total,Mean/,units,unit/,sold,price/Hill,1,2',
    'Shop: Hill | Total units sold: 1 | Mean unit price: 2',
  ],
  ['Item,Weight,Sales/,(kg),2024/Tea,1,2', 'Item: Tea | Weight (kg): 1 | Sales (2024): 2'],
  ['time,temp/s,°C/0,20', 'time (s): 0 | temp (°C): 20'],
  [
    'Name,Mon,Tue/Ann,absent,ill/Bo,3,4',
    'Name: Ann | Mon: absent | Tue: ill/Name: Bo | Mon: 3 | Tue: 4',
  ],
  ['Name,Stock/iPad,gone/Mac,3', 'Name: iPad | Stock: gone/Name: Mac | Stock: 3'],
  ['Report,Q1/Shop,Qty,Price/Hill,1,2', 'Report Q1/Shop: Hill | Qty: 1 | Price: 2'],
  [
    'Vessel,Morning Star/Flag,Malta/Cargo,Timber',
    'Vessel | Morning Star/Flag | Malta/Cargo | Timber',
  ],
  ['Question,Answer/Why,Because', 'Question: Why | Answer: Because'],
  ['Item,Cost,,Item,Cost/Tea,1,,Oil,12', 'Item: Tea | Cost: 1//Item: Oil | Cost: 12'],
  [
    'Item,Cost,,Town,Fee/Tea,1,,Alby,12/,,,Brant,5',
    'Item: Tea | Cost: 1//Town: Alby | Fee: 12/Town: Brant | Fee: 5',
  ],
  ['Name,Pay,,Team,Bonus/Ann,1,,Blue,2', 'Name: Ann | Pay: 1 | Team: Blue | Bonus: 2'],
])('the rows %s read as %s', async (rows, lines) => {
  expect(await parseText('a.csv', rows.replaceAll('/', '\n'))).toBe(lines.replaceAll('/', '\n'))
})

test('bold rows of words are one header, even above words', () => {
  const details = Array(3).fill({ isBold: true })
  const [{ columns }] = findTables([
    { cells: ['Client', 'Home', 'Work'], details },
    { cells: ['surname', 'town', 'town'], details },
    { cells: ['Lee', 'Oslo', 'Bergen'] },
  ])
  expect(columns).toEqual(['Client surname', 'Home town', 'Work town'])
})

test('the tool says so when a header may be a label and its value', () => {
  const [table] = readCsv('Vessel,Morning Star\nFlag,Malta')
  expect(runQuery(table, {}).notes).toEqual([expect.stringContaining('may be a label')])
})

test.each([
  ['"Yes";;"No"', 0, '0 (No)'],
  ['0.00" Dr";0.00" Cr"', -20, '-20 (20.00 Cr)'],
  ['$0;($0)', -5, '-$5'],
  ['0" kg";-0" kg";"-"', 0, '0 kg'],
  ['_("CHF"* 0_);_("CHF"* (0);_("CHF"* "-"_)', 0, 'CHF 0'],
  ['[=1]"Yes";[=0]"No"', 0, '0 (No)'],
  ['[=1]"Yes";[=0]"No"', 7, '7'],
  ['[>=50]"Pass";"Fail"', 20, '20 (Fail)'],
  ['[Red][<5]"Low";[<10]"Fair";0', 12, '12'],
  ['[=0]"Free";$0.00', 3, '$3.00'],
  ['[<=9999999]###-####;(###) ###-####', 2125550123, '(212) 555-0123'],
  ['[<1000]0" g";0.0," kg"', 2500, '2500 g'],
  ['mm:ss.00', 9.58 / 86_400, '00:00:09.58'],
  ['yyyy-mm-dd hh:mm:ss.000', 45356.5 + 0.25 / 86_400, '2024-03-05 12:00:00.250'],
  ['[mm]', 1.5 / 24, '01:30:00'],
])('the format %s shows %d as %s', (code, value, shown) => {
  expect(new NumberFormat(code).show(value)).toBe(shown)
})

test('a merged number belongs to each of its rows, and a sum says that it counted once', async () => {
  const S = sheetData(['Town', 'Fee'], ['Alby', 12], ['Brant'], ['Corve', 19]) + merges('B2:B3')
  const [table] = await tablesOf('a.xlsx', workbookFile({ S }))
  expect(runQuery(table, sumOf('Fee'))).toMatchObject({
    rows: [[31]],
    notes: [expect.stringContaining('counted once')],
  })
  expect(runQuery(table, { ...sumOf('Fee'), groupBy: ['Town'] }).rows).toEqual([
    ['Alby', 12],
    ['Brant', 12],
    ['Corve', 19],
  ])
})

test('empty columns between the real ones do not part a group', async () => {
  const S =
    sheetData(['Shop', 'Balance'], ['<c/>', 'Opening', '<c/>', 'Ending'], ['Hill', 1, '<c/>', 2]) +
    merges('A1:A2', 'B1:D1')
  expect(await parseText('a.xlsx', workbookFile({ S }))).toBe(
    'Shop: Hill | Balance Opening: 1 | Balance Ending: 2',
  )
})

test('a total whose label is merged is still left out of a sum', async () => {
  const S =
    sheetData(['Zone', 'Town', 'Fee'], ['N', 'Alby', 12], ['Total', '<c/>', 12]) + merges('A3:B3')
  const [table] = await tablesOf('a.xlsx', workbookFile({ S }))
  expect(runQuery(table, sumOf('Fee')).rows).toEqual([[12]])
})

test('an amount is calculated with exactly, and can be filtered by its currency', async () => {
  const amount = (style: number, value: number) => `<c s="${style}"><v>${value}</v></c>`
  const S = sheetData(
    ['Item', 'Cost'],
    ['a', amount(7, 1000.004)],
    ['b', amount(8, 5)],
    ['c', amount(7, 1)],
  )
  const [table] = await tablesOf('a.xlsx', workbookFile({ S }))
  const filters = [{ column: 'Cost', operator: 'contains' as const, value: '$' }]
  expect(runQuery(table, { ...sumOf('Cost'), filters })).toMatchObject({
    rows: [[1001.004]],
    notes: ['"Cost" is in $.'],
  })
})

test('a raised digit is not read as part of a number', () => {
  expect(() => runQuery(readCsv('item,n\na,10⁶\nb,1\nc,2')[0], sumOf('n'))).toThrow(/not a number/)
})

test('a time in an OpenDocument sheet keeps the fraction of a second that it shows', async () => {
  const file = odfFile(`<office:spreadsheet><table:table><table:table-row>
    <table:table-cell office:value-type="time" office:time-value="PT00H00M09.58S"><text:p>00:09,58</text:p></table:table-cell>
    </table:table-row></table:table></office:spreadsheet>`)
  expect(await parseText('a.ods', file)).toBe('column 1: 00:00:09.58')
})

test('a checkbox over a formatted number is not hidden by it', () => {
  const sheet = new Sheet('S', new Unpacking(1000))
  sheet.setText(0, 0, [{ text: 'Fee' }])
  sheet.setNumber(1, 0, 5, { format: new NumberFormat('$0') })
  sheet.prepend({ top: 1, left: 0, bottom: 1 }, '☒')
  expect(renderParts(sheet.parts())[0].text).toBe('Fee: ☒ $5')
})

test('a workbook that has lost the text of a cell says so', async () => {
  const S = sheetData(['Town', 'Fee'], ['<c t="s"><v>7</v></c>', 12])
  const [table] = await tablesOf('a.xlsx', workbookFile({ S }))
  expect(table.warnings).toEqual([expect.stringContaining('text of some cells was left out')])
})

test('a checkbox is read in the cell that it is drawn over', async () => {
  const box = (column: number, checked: string) =>
    `<v:shape><v:textbox><div>Yes<br></div></v:textbox><x:ClientData ObjectType="Checkbox"><x:Anchor>${column},0,1,0,2,0,2,0</x:Anchor>${checked}</x:ClientData></v:shape>`
  const file = zipFile({
    'xl/workbook.xml': '<sheet name="S" r:id="rId1"/>',
    'xl/_rels/workbook.xml.rels': relationships(['worksheet', 's.xml']),
    'xl/s.xml': sheetData(['Plot', 'Water', 'Power'], ['Elm']),
    'xl/_rels/s.xml.rels': relationships(['vmlDrawing', 'd.vml']),
    'xl/d.vml': box(1, '<x:Checked>1</x:Checked>') + box(2, ''),
  })
  expect(await parseText('a.xlsx', file)).toBe('Plot: Elm | Water: ☒ Yes | Power: ☐ Yes')
})

test.each([
  '<html><table><tr><th>item<th>stock<tr><td>walnut<td>7</table>',
  'item\tstock\nwalnut\t7',
  `<?xml version="1.0"?><Workbook><Worksheet ss:Name="S"><Row><Cell><Data>item</Data></Cell><Cell><Data>stock</Data></Cell></Row>
   <Row><Cell><Data>walnut</Data></Cell><Cell><Data ss:Type="Number">7</Data></Cell></Row></Worksheet></Workbook>`,
])('an export that is only named .xls is a table too: %j', async (content) => {
  expect(await parseText('a.xls', content)).toBe('item: walnut | stock: 7')
  expect(runQuery((await tablesOf('a.xls', content))[0], sumOf('stock')).rows).toEqual([[7]])
})

test.each([
  '<office:spreadsheet><table:table>FORM<table:shapes>BOX</table:shapes></table:table></office:spreadsheet>',
  '<office:presentation><draw:page>FORMBOX</draw:page></office:presentation>',
])('a checkbox that is anchored to the page is read too: %#', async (body) => {
  const form =
    '<office:forms><form:checkbox form:id="c" form:label="Paid" form:current-state="checked"/></office:forms>'
  const file = odfFile(
    body.replace('FORM', form).replace('BOX', '<draw:control draw:control="c"/>'),
  )
  expect(await parseText('a.ods', file)).toBe('☒ Paid')
})

test('repeats of an empty cell cost nothing, and those of a full one count as unpacked', async () => {
  const sheet = (cell: string) =>
    odfFile(`<office:spreadsheet><table:table><table:table-row><table:table-cell><text:p>a</text:p></table:table-cell></table:table-row>
      <table:table-row table:number-rows-repeated="1048575"><table:table-cell table:number-columns-repeated="16384">${cell}</table:table-cell></table:table-row>
      </table:table></office:spreadsheet>`)
  expect(await parseText('a.ods', sheet(''))).toBe('a')
  await expect(parseText('a.ods', sheet('<text:p>x</text:p>'))).rejects.toMatchObject({
    code: 'too-large',
  })
})
