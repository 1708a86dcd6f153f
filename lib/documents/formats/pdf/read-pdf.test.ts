import { expect, test } from 'vitest'
import { parseText } from '../../fixtures/parse.ts'
import { hebrewText, latinText, pdfFile, verticalText } from '../../fixtures/pdf.ts'
import { asTyped } from './layout/as-typed.ts'

const read = async (commands: string[], options?: Parameters<typeof pdfFile>[1]): Promise<string> =>
  (await parseText('a.pdf', pdfFile([commands], options))).replace(/\s+/g, ' ')
const column = (x: number, lines: string[], top = 700): string[] =>
  lines.map((line, at) => latinText(x, top - at * 12, line))
const lineByLine = (...columns: string[][]): string[] =>
  columns[0]?.flatMap((_, at) => columns.flatMap((lines) => lines[at] ?? [])) ?? []

const left = [
  'The left column starts up here and',
  'goes on for a few more lines of',
  'running text until it has said',
  'all that it has to say.',
]
const right = [
  'The right column is read after it,',
  'although its lines stand level with',
  'those of the column on the left',
  'all the way down the page.',
]

test.each(
  Object.entries({
    'in order': [...column(72, left), ...column(320, right)],
    'right first': [...column(320, right), ...column(72, left)],
    'line by line': lineByLine(column(72, left), column(320, right)),
  }),
)('columns drawn %s are read one after the other', async (_, commands) => {
  const title = 'A title that is long enough to reach across both of the columns'
  const text = await read([latinText(300, 40, '7'), ...commands, latinText(120, 730, title)])
  expect(text).toBe([title, ...left, ...right, '7'].join(' '))
})

test('a table is read by rows, however it was drawn', async () => {
  const columns = [
    column(72, ['Item', 'Galvanized watering can', 'Peat-free potting mix']),
    column(250, ['Price', '38.00', '12.95']),
  ]
  for (const commands of [columns.flat(), lineByLine(...columns)]) {
    expect(await read(commands)).toBe(
      'Item Price Galvanized watering can 38.00 Peat-free potting mix 12.95',
    )
  }
})

test('cells that wrap are kept whole', async () => {
  const cells = [
    ['Returns are taken back', 'within thirty days'],
    ['Refunds are paid out', 'within five days'],
    ['Seeds are replaced if', 'they fail to sprout'],
    ['Plants are replaced if', 'they die in spring'],
  ]
  const commands = cells.flatMap((lines, at) =>
    column(at % 2 ? 250 : 72, lines, at < 2 ? 700 : 670),
  )
  expect(await read(commands)).toBe(cells.flat().join(' '))
})

test('right-to-left text is read from the right', async () => {
  const commands = [
    hebrewText(200, 700, 'ימים'),
    latinText(225, 700, '30'),
    hebrewText(241, 700, 'החזרה תוך'),
  ]
  expect(await read(commands)).toBe('החזרה תוך 30 ימים')
})

test('vertical text in a font that is not embedded is read down, from the right', async () => {
  const text = await read([
    verticalText(480, 700, '三十日以内です'),
    verticalText(495, 700, '返品の期限は'),
  ])
  expect(text.replaceAll(' ', '')).toBe('返品の期限は三十日以内です')
})

test('a page that is drawn sideways reads as if upright', async () => {
  expect(await read(['0 1 -1 0 612 0 cm', ...column(72, left, 500)])).toBe(left.join(' '))
})

test('text that is drawn twice to look bold is read once', async () => {
  expect(await read([latinText(72, 700, 'Notice'), latinText(72.3, 700, 'Notice')])).toBe('Notice')
})

test('a PDF that only forbids copying is read', async () => {
  expect(await read([latinText(72, 700, 'Open')], { password: '' })).toBe('Open')
})

test.each([
  ['a ship-\nment', 'a shipment'],
  ['self-locking or self-\nlocking', 'self-locking or self-locking'],
  ['ﬁne ⻑⽇︵', 'fine 長日('],
  ['דגם )חדש(', 'דגם (חדש)'],
])('%j is typed as %j', (typeset, typed) => {
  expect(asTyped(typeset)).toBe(typed)
})

test('what was typed into a form follows its label', async () => {
  const annotations =
    '<< /Subtype /Widget /FT /Tx /T (order) /V (FH-1042) /Rect [150 696 300 712] >>'
  expect(await read(column(72, ['Order number', 'Reason']), { annotations })).toBe(
    'Order number FH-1042 Reason',
  )
})
