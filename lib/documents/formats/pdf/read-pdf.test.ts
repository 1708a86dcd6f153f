import { expect, test } from 'vitest'
import { pageText, readPages } from '../../fixtures/pages.ts'
import { hebrewText, latinText, pdfFile, verticalText } from '../../fixtures/pdf.ts'
import { skip } from '../../skipped.ts'
import { asTyped } from './layout/as-typed.ts'
import { readPdf } from './read-pdf.ts'

const read = async (commands: string[], options?: Parameters<typeof pdfFile>[1]): Promise<string> =>
  (await pageText(commands, options)).replace(/\s+/g, ' ')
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
      'Item | Price Galvanized watering can | 38.00 Peat-free potting mix | 12.95',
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
  const [a, b, c, d] = cells.map((lines) => lines.join(' '))
  expect(await pageText(commands)).toBe(`${a} | ${b}\n${c} | ${d}`)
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
  [['a ship-', 'ment'], 'a shipment'],
  [['self-locking or self-', 'locking'], 'self-locking or self-locking'],
  [['part KX-', '4471'], 'part KX-4471'],
])('the lines %j read as %j', async (lines, typed) => {
  expect(await read(column(72, lines))).toBe(typed)
})

test('ligatures, radicals and slanted letters become what was typed', () => {
  expect(asTyped('ﬁne ⻑⽇︵𝑥')).toBe('fine 長日(x')
})

test('a list is no table', async () => {
  const items = [column(72, ['a.', 'b.', 'c.']), column(100, ['Rope', 'Sail', 'Winch'])]
  expect(await pageText(lineByLine(...items))).toBe('a. Rope\nb. Sail\nc. Winch')
})

test('text outside the page is left out', async () => {
  expect(await read([latinText(72, 700, 'Shown'), latinText(72, 900, 'Cut off')])).toBe('Shown')
})

test('only the parts of a PDF that are needed are read, and one that fails is no blank page', async () => {
  const padding = `%${'x'.repeat(100_000)}`
  const pages = [[latinText(72, 700, 'One')], [padding, latinText(72, 700, 'Two')]]
  const file = pdfFile(pages, { stream: 'x'.repeat(2_000_000) })
  let bytesRead = 0
  const readFailingAt = (place: number) => {
    const copy = (target: Uint8Array, targetStart: number, start: number): number => {
      if (start <= place && place < start + target.length)
        throw skip('unreadable', 'The disk failed.')
      bytesRead += target.length
      return file.copy(target, targetStart, start)
    }
    const bytes = { length: file.length, copy, subarray: () => expect.unreachable() }
    return readPages(file, (_, opening) => readPdf(bytes, opening))
  }
  expect((await readFailingAt(-1)).texts).toEqual(['One', 'Two'])
  expect(bytesRead).toBeLessThan(file.length / 2)
  await expect(readFailingAt(50_000)).rejects.toThrow('The disk failed.')
})

test('a page that is missing from the file is reported, and the others are read', async () => {
  const whole = pdfFile([[latinText(72, 700, 'One')], [], [latinText(72, 700, 'Three')]])
  const broken = Buffer.from(
    whole.toString('latin1').replace('3 0 R 5 0 R', '3 0 R 0 0 R'),
    'latin1',
  )
  const { texts, warnings } = await readPages(broken)
  expect(texts).toEqual(['One', '', 'Three'])
  expect(warnings).toEqual([
    { code: 'unread-pages', message: 'Page 2 could not be read. The file is damaged there.' },
  ])
})

test('a page whose commands cannot be unpacked is reported, and a blank one is not', async () => {
  const whole = pdfFile([[latinText(72, 700, 'One')], ['q Q'], ['not packed at all']]).toString(
    'latin1',
  )
  const broken = Buffer.from(
    whole.replace('/Length 17 ', '/Length 17 /Filter /FlateDecode '),
    'latin1',
  )
  expect((await readPages(broken)).warnings).toMatchObject([
    { message: expect.stringMatching(/^Page 3 .*damaged/) },
  ])
})
