import { describe, expect, test } from 'vitest'
import { pageText, readPages } from '../../fixtures/pages.ts'
import { latinText, line, pdfFile } from '../../fixtures/pdf.ts'
import { SentenceSplitter } from '../../splitting/sentence-splitter.ts'

const width = 80

/** Draws rows of cells from the height `top` down. A line break in a cell is where it wraps. */
function table(
  rows: string[][],
  { borders = 'none', order = 'by cell', top = 700 } = {},
): string[] {
  const floors = [top]
  const texts = rows.flatMap((row) => {
    const y = floors.at(-1) - 12
    floors.push(y - 12 * Math.max(...row.map((cell) => cell.split('\n').length)) + 6)
    return row.flatMap((cell, column) =>
      cell.split('\n').map((text, at) => ({ text, x: 75 + column * width, y: y - at * 12 })),
    )
  })
  if (order === 'by line') texts.sort((a, b) => b.y - a.y)
  const right = 72 + rows[0].length * width
  const across = floors.map((y) => line(72, y, right, y))
  const down = [...rows[0], ''].map((_, at) =>
    line(72 + at * width, top, 72 + at * width, floors.at(-1)),
  )
  const rules = {
    none: [],
    grid: [...across, ...down],
    across,
    down: [...down, across[0], across[1], across.at(-1)],
  }
  return [...rules[borders], ...texts.map(({ text, x, y }) => latinText(x, y, text))]
}

const written = (rows: string[][]): string =>
  rows.map((row) => row.join(' | ').replaceAll('\n', ' ').trim()).join('\n')

const statement = [
  ['Date', 'Detail', 'Paid out', 'Paid in'],
  ['2 May', 'Rent', '700.00', ''],
  ['3 May', 'Refund for the\nbroken hose', '', '55.00'],
  ['4 May', 'Seeds', '18.00', ''],
  ['9 May', 'Grant', '', '300.00'],
]
const faults = [
  ['Fault', 'Cause', 'Remedy'],
  ['Pump hums but\ndoes not turn', 'Impeller is held\nby gravel', 'Unplug it and\nrinse the case'],
  ['Lamp blinks red\ntwice a second', 'Water is below\nthe sensor', 'Top up the tank\nto the mark'],
  ['No power', 'Fuse', 'Replace it'],
]

describe.each(['grid', 'across', 'down', 'none'])('with borders: %s', (borders) => {
  test.each(['by cell', 'by line'])(
    'empty and wrapped cells stay in their places, drawn %s',
    async (order) => {
      for (const rows of [statement, faults])
        expect(await pageText(table(rows, { borders, order }))).toBe(written(rows))
    },
  )

  test('the rest of a table gets its header, even where a column is empty', async () => {
    const rest = [statement[3], ['5 May', 'Twine', '4.00', '']]
    const pages = [table(statement, { borders, top: 180 }), table(rest, { borders, top: 740 })]
    expect((await readPages(pdfFile(pages))).texts[1]).toBe(written([statement[0], ...rest]))
  })

  test('a header that is repeated is not doubled, and a new table keeps its own', async () => {
    const other = [
      ['Day', 'Town', 'Miles', 'Hours'],
      ['Monday', 'Alby', '12', '3'],
      ['Friday', 'Brant', '40', '8'],
    ]
    const pages = [
      table(statement, { borders, top: 180 }),
      [...table(statement, { borders, top: 740 }), ...table(statement, { borders, top: 180 })],
      [latinText(72, 715, 'Journeys of the week'), ...table(other, { borders })],
    ]
    const { texts } = await readPages(pdfFile(pages))
    expect(texts[1]).toBe(`${written(statement)}\n\n${written(statement)}`)
    expect(texts[2]).toBe(`Journeys of the week\n\n${written(other)}`)
  })
})

test('a cell spans the places that no border parts', async () => {
  const borders = [
    ...[700, 682, 646].map((y) => line(72, y, 312, y)),
    line(152, 664, 312, 664),
    ...[72, 152, 312].map((x) => line(x, 700, x, 646)),
    line(232, 700, 232, 664),
  ]
  const texts = table([
    ['Room', 'Mon', 'Tue'],
    ['Oak', 'Yoga', 'Chess'],
    ['', 'Closed', ''],
  ])
  expect(await pageText([...borders, ...texts])).toBe(
    'Room | Mon | Tue\nOak | Yoga | Chess\nOak | Closed | Closed',
  )
})

test.each([
  ['over their first columns', 155, 315],
  ['in the middle', 188, 350],
])('a header of two rows names each column, with its groups %s', async (_, first, second) => {
  const groups = [latinText(first, 704, 'Budget'), latinText(second, 704, 'Actual')]
  const rows = [
    ['Shop', 'Q1', 'Q2', 'Q1', 'Q2'],
    ['Harbour', '10', '20', '13', '27'],
    ['Hill', '30', '40', '31', '45'],
  ]
  expect(await pageText([...groups, ...table(rows)])).toBe(
    written(rows.with(0, ['Shop', 'Budget Q1', 'Budget Q2', 'Actual Q1', 'Actual Q2'])),
  )
})

test('a name that is turned to fit its column stays in the header', async () => {
  const rows = [
    ['Name', '\n\n'],
    ['Ada', '3'],
    ['Ben', '5'],
  ]
  const turned = `q 0 1 -1 0 170 664 cm ${latinText(0, 0, 'Visits')} Q`
  expect(await pageText([...table(rows, { borders: 'grid' }), turned])).toBe(
    'Name | Visits\nAda | 3\nBen | 5',
  )
})

test('a table stands between the paragraphs around it', async () => {
  const prose =
    'This line of running text is wider than the table, and belongs to none of its rows.'
  const commands = [latinText(72, 706, prose), ...table(statement), latinText(72, 585, prose)]
  expect(await pageText(commands)).toBe([prose, written(statement), prose].join('\n\n'))
})

test('a wide table of figures has tabs, and names the value after an empty cell', async () => {
  const rows = [
    ['Code', 'Jan', 'Feb', 'Mar', 'Apr', 'May'],
    ['A-1', '1', '2', '3', '4', '5'],
    ['B-2', '6', '', '', '7', '8'],
  ]
  expect(await pageText(table(rows))).toBe(
    'Code\tJan\tFeb\tMar\tApr | May\nA-1\t1\t2\t3\t4 | 5\nB-2\t6\t\t\tApr: 7 | 8',
  )
})

test.each([3, 7])('every chunk of a table of %i columns names them', async (length) => {
  const header = Array.from({ length }, (_, at) => `Name${at}`)
  const rows = Array.from({ length: 30 }, (_, row) => header.map((_, at) => `${row}.${at}`))
  const text = await pageText(table([header, ...rows]))
  const chunks = new SentenceSplitter({ chunkSize: 120 }).getNodesFromDocuments([{ text }])
  expect(chunks.length).toBeGreaterThan(2)
  for (const chunk of chunks) expect(chunk.text).toMatch(/^Name0\W+Name1\W+Name2/)
})
