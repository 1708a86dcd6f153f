import { expect, test } from 'vitest'
import { pageText, readPages } from '../../fixtures/pages.ts'
import { hebrewText, latinText, line, pdfFile } from '../../fixtures/pdf.ts'

/** One line, whose pieces are drawn one after the other: `[text, size, rise, font]`. */
const flowing = (...pieces) =>
  `BT 72 700 Td ${pieces.map(([text, size = 10, rise = 0, font = 'Latin']) => `/${font} ${size} Tf ${rise} Ts <${Buffer.from(text, 'latin1').toString('hex')}> Tj`).join(' ')} 0 Ts ET`

test.each([
  ['10⁶ cycles', [['10'], ['6', 7, 4], [' cycles']]],
  ['10⁶ cycles', [['10'], ['6', 10, 4], [' cycles']]],
  ['10⁻³ mol', [['10'], ['-3', 7, 4], [' mol']]],
  ['H₂O', [['H'], ['2', 7, -2], ['O']]],
  ['by ¹⁴C dating', [['by '], ['14', 7, 4], ['C dating']]],
  [
    '$19⁹⁹',
    [
      ['$19', 30],
      ['99', 12, 13],
    ],
  ],
  ['x^(n+1) grows', [['x'], ['n+1', 7, 4], [' grows']]],
  ['☐ No ☑ Yes', [['A', 10, 0, 'Wingdings'], [' No '], ['B', 10, 0, 'Wingdings'], [' Yes']]],
  ['up to 1/4 inch', [['up to '], ['1', 6, 3], ['/'], ['4', 6], [' inch']]],
  ['5 m²/4', [['5 m'], ['2', 6, 3], ['/4']]],
  ['SMALL CAPS', [['S'], ['MALL ', 8], ['C'], ['APS', 8]]],
  ['50 µg at ≤ 8', [['50 '], ['m', 10, 0, 'Symbol'], ['g at '], ['\xa3', 10, 0, 'Symbol'], [' 8']]],
])('%s keeps its meaning', async (text, pieces) => {
  expect(await pageText([flowing(...pieces)])).toBe(text)
})

test('a superscript that is drawn after the rest of its page is still one', async () => {
  const commands = [
    latinText(72, 700, '10'),
    latinText(91, 700, 'cycles'),
    latinText(72, 688, 'more'),
    latinText(83.2, 704, '6', { size: 7 }),
  ]
  expect(await pageText(commands)).toBe('10⁶ cycles\nmore')
})

test('a drop cap does not raise the line beside it', async () => {
  const commands = [
    latinText(72, 688, 'O', { size: 26 }),
    latinText(93, 700, 'nce upon'),
    latinText(93, 688, 'a time'),
  ]
  expect(await pageText(commands)).not.toContain('^')
})

test('letters that are spaced out make a word', async () => {
  expect(await pageText([`2.5 Tc ${latinText(72, 700, 'ANNUAL REPORT')}`])).toBe('ANNUAL REPORT')
})

test('a fraction keeps its bar, and stays apart from the number before it', async () => {
  const small = { size: 7 }
  const commands = [
    latinText(72, 700, 'Add 1'),
    latinText(99, 705, '3', small),
    line(98.5, 702.6, 103.5, 702.6),
    latinText(99, 695.5, '4', small),
    latinText(107, 700, 'litres'),
  ]
  expect(await pageText(commands)).toBe('Add 1 3/4 litres')
})

test('a total that is ruled off is no fraction', async () => {
  const commands = [
    latinText(72, 700, 'Fees'),
    latinText(200, 700, '450'),
    line(199, 696, 218, 696),
    latinText(72, 686, 'Total'),
    latinText(200, 686, '450'),
  ]
  expect(await pageText(commands)).not.toContain('/')
})

test.each([
  ['a line through it', [line(72, 703, 83, 703)], '', '~~30~~ 60 days'],
  ['a thin box through it', ['72 702.7 11 0.6 re f'], '', '~~30~~ 60 days'],
  ['an annotation', [], '<< /Subtype /StrikeOut /Rect [72 698 83 710] >>', '~~30~~ 60 days'],
  ['a line under it', [line(72, 698.5, 83, 698.5)], '', '3060 days'],
  ['a line across the page', [line(0, 703, 600, 703)], '', '3060 days'],
])('text with %s', async (_, drawing, annotations, text) => {
  expect(await pageText([latinText(72, 700, '3060 days'), ...drawing], { annotations })).toBe(text)
})

test('an accent that is drawn on its own joins its letter, and any other stays', async () => {
  const commands = [
    latinText(72, 700, 'Schl'),
    latinText(92.6, 700, '\xc8'),
    latinText(91.5, 700, 'ussel x^2'),
  ]
  expect(await pageText(commands)).toBe('Schlüssel x^2')
})

test.each([
  ['two letters', 'CBA', 'سلام'],
  ['one form', 'CDA', 'سلام'],
  ['another pair', 'EA', 'سلم'],
])('an Arabic ligature that stands for %s is read in order', async (_, codes, word) => {
  expect(await pageText([latinText(72, 700, codes, { font: 'Arabic' })])).toBe(word)
})

test.each([
  ['(', ')'],
  [')', '('],
])('brackets in right-to-left text face their words, drawn as %s and %s', async (left, right) => {
  const commands = [
    latinText(196.7, 700, left),
    hebrewText(200, 700, 'חדש'),
    latinText(215, 700, right),
    hebrewText(222, 700, 'דגם'),
  ]
  expect(await pageText(commands)).toBe('דגם (חדש)')
})

test('a symbol that its font does not explain is shown as unknown, and reported', async () => {
  const { texts, warnings } = await readPages(
    pdfFile([[flowing(['Take 50 '], ['\x01', 10, 0, 'Nameless'], ['g daily'])]]),
  )
  expect(texts).toEqual(['Take 50 \ufffdg daily'])
  expect(warnings).toMatchObject([{ code: 'partly-read' }])
})

test('a link gives its address, unless that is a script', async () => {
  const link = (left, right, address) =>
    `<< /Subtype /Link /Rect [${left} 697 ${right} 710] /A << /S /URI /URI (${address}) >> >>`
  const annotations = link(92, 131, 'https://forms.example/leave') + link(144, 170, 'javascript:go')
  expect(await pageText([latinText(72, 700, 'Use this form or that')], { annotations })).toBe(
    'Use this form (https://forms.example/leave) or that',
  )
})

const choices = [
  latinText(72, 700, 'Water:'),
  latinText(135, 700, 'Yes'),
  latinText(195, 700, 'No'),
]

test('a checkbox of a form shows its state', async () => {
  const box = (x, state) =>
    `<< /Subtype /Widget /FT /Btn /T (at${x}) /AS /${state} /Rect [${x} 698 ${x + 10} 708] >>`
  expect(await pageText(choices, { annotations: box(120, 'Off') + box(180, 'On') })).toBe(
    'Water: ☐ Yes ☒ No',
  )
})

test.each([
  ['lines', [line(180, 698, 190, 708), line(180, 708, 190, 698)]],
  ['a letter', [latinText(181.5, 699.5, 'X')]],
])('a printed checkbox shows that it is crossed with %s', async (_, cross) => {
  const commands = [...choices, '120 698 10 10 re S', '180 698 10 10 re S', ...cross]
  for (const rotate of [0, 90])
    expect(await pageText(commands, { rotate })).toBe('Water: ☐ Yes ☒ No')
})

test.each([
  ['/Subtype /Widget /FT /Tx /T (a) /V (FH-1042)', 'Order FH-1042\nReason'],
  [
    '/Subtype /Widget /FT /Ch /T (a) /Ff 131072 /V (b) /Opt [[(a) (Post)] [(b) (Courier)]]',
    'Order Courier\nReason',
  ],
  ['/Subtype /Widget /FT /Tx /T (a) /Ff 8192 /V (a password)', 'Order\nReason'],
  ['/Subtype /FreeText /Contents (typed\\rover it)', 'Order typed over it\nReason'],
  ['/Subtype /FreeText /F 2 /Contents (hidden)', 'Order\nReason'],
  ['/Subtype /Text /Contents (Which one?)', 'Order\nReason\n\n[Comment: Which one?]'],
])('the annotation %s', async (entries, text) => {
  const annotations = `<< ${entries} /Rect [150 696 300 712] >>`
  expect(
    await pageText([latinText(72, 700, 'Order'), latinText(72, 688, 'Reason')], { annotations }),
  ).toBe(text)
})
