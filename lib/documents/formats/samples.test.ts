import { describe, expect, test } from 'vitest'
import { parse, parseText, tablesOf } from '../fixtures/parse.ts'
import { sample } from '../fixtures/samples.ts'
import { runQuery } from '../tables/run-query.ts'

describe.each(['docx', 'doc', 'odt', 'rtf'])('a text saved as .%s', (extension) => {
  const read = () => parse(`a.${extension}`, sample(extension))

  test('keeps the numbers of its headings and clauses', async () => {
    const [first, second] = await read()
    expect(first.text.split(/\n+/)).toEqual([
      'Article 1. Hire',
      '  1.1 By the day',
      '    (a) first',
      '    (b) second',
      '      i) deep',
      '  1.2 By the week',
      '    (a) again',
    ])
    expect(second.metadata).toEqual({ heading_path: 'Article 2. Marks' })
    expect(second.text).toContain('- Apples\n\n1. One\n\n2. Two')
  })

  test('keeps the meaning of marks, symbols and equations', async () => {
    const { text } = (await read())[1]
    expect(text).toContain('H₂O, 10⁻³, V_max, 1st, 5 µg ☑ ~~30~~ 60 days Привет 東京 café 😀 €5')
    expect(text).toMatch(/x=\([-−]b±√\(b²[-−]4 ?ac\)\)\/\(2a\)\n\nSum: ∑_\(i=1\)\^n \(x_i\+1\)/)
  })

  test('keeps each cell under its column, and ends with the page header', async () => {
    const { text } = (await read())[1]
    expect(text.slice(text.indexOf('Shop')).split(/\n+/)).toEqual([
      'Shop | Budget Q1 | Budget Q2 | Actual Q1 | Actual Q2',
      'Harbour | 10 | 20 | 13 | 27',
      'Harbour | Closed | Closed | Closed | 45',
      'Hill | 1 |  | 3 | 4',
      'Between',
      'Outer A | Outer B',
      'left | in0, in1; in2, in3',
      'End',
      'Harbour handbook',
    ])
  })
})

describe.each(['xlsx', 'xls', 'ods'])('a workbook saved as .%s', (extension) => {
  const [name, file] = [`a.${extension}`, sample(extension)]

  test('shows each value as its format means it', async () => {
    const text = await parseText(name, file)
    const values = Object.fromEntries(
      [...text.matchAll(/What: (\w+) \| Value: (.*) \| Note/g)].map((match) => match.slice(1)),
    )
    expect(values).toMatchObject({
      usd: '$1,200.50',
      eur: '-300.00 €',
      chf: 'CHF 5.00',
      acct: '$7.00',
      gbp: '£3',
      cad: expect.stringContaining('CA'),
      pct: '12.5%',
      date: '2024-03-05',
      dt: '2024-03-05 14:30:00',
      time: '09:05:00',
      dur: '36:00:00',
      kg: '2.5 kg',
      zip: '02134',
      phone: '(555) 123-4567',
      sci: '120000',
      frac: '0.75',
      k: '1500000',
      neg: '-5',
      bool: 'true',
      rich: '10⁶ and ~~30~~ 60 µg',
      struck: '~~30~~',
    })
    expect(text).toContain('form (https://forms.example/a)')
    expect(text).not.toContain('secret')
  })

  test('reads labels with their values, and merged cells in every place', async () => {
    const text = await parseText(name, file)
    expect(text).toContain(
      'INVOICE\nNumber: INV-9\nCustomer: Ann\nDue: 2025-01-02\nItem: Rope | Qty: 2',
    )
    expect(text).toContain('Name: Ann Lee | City: Oslo | Role: Cook')
    expect(text).toContain('Project: Apollo | Owner: Ann Lee | Budget: 5000 | Status: Open')
    expect(text).toContain('Room: Elm | Mon: Closed | Tue: Closed | Wed: Pottery')
  })

  test('keeps what is drawn on it: checkboxes, text boxes, and charts, even of a hidden sheet', async () => {
    const texts = (await parse(name, sample(extension, 'drawings'))).map(({ text }) => text)
    expect(texts).toEqual([
      'Season: Spring | Boats: 40 | Bikes: 5 | Open: ☐ Daily\nSeason: Summer | Boats: 90 | Bikes: 7 | Open: ☒ Daily',
      'Hires by season\n\nCategory | Boats | Bikes\nSpring | 40 | 5\nSummer | 90 | 7\n\nPrices rise in May in 東京.',
      extension === 'ods'
        ? 'By zone\n\nCategory | North | South\nShare | 25 | 75'
        : 'By zone\n\nCategory | Share\nNorth | 25\nSouth | 75',
    ])
  })

  test('can be calculated with, under a header of three rows but not across currencies', async () => {
    const [formats, plan] = await tablesOf(name, file)
    expect(
      runQuery(plan, { aggregates: [{ function: 'sum', column: '2024 Real H2' }] }).rows,
    ).toEqual([[24]])
    const sum = (value: string[]) =>
      runQuery(formats, {
        filters: [{ column: 'What', operator: 'in', value }],
        aggregates: [{ function: 'sum', column: 'Value' }],
      })
    expect(sum(['usd', 'acct']).rows).toEqual([[1207.5]])
    expect(() => sum(['usd', 'eur'])).toThrow(/"-300.00 €", which is not in \$/)
    expect(() => sum(['usd', 'cad'])).toThrow(/is not in \$/)
    expect(() => sum(['usd', 'struck'])).toThrow(/not a number/)
  })
})

describe.each(['pptx', 'ppt', 'odp'])('a deck saved as .%s', (extension) => {
  const read = async () =>
    (await parse(`a.${extension}`, sample(extension))).map(({ text }) => text)

  test('is read down its columns, but across an agenda', async () => {
    expect((await read()).slice(0, 3)).toEqual([
      'Rules\nIntro across\nAllowed\nGas stoves\nForbidden\nOpen fires\nFooter line\n\nSpeaker notes: Wave',
      'Compare\nPros\nCheap\nFast\nCons\nLoud',
      'Agenda\n9:00\nWelcome\n10:00\nBoats\n11:00\nLunch',
    ])
  })

  test('keeps marks, numbers, merged cells and the data of charts', async () => {
    const [marks, table, charts] = (await read()).slice(3)
    expect(marks).toContain('10⁶ H₂O')
    expect(marks).toContain('µg form (https://forms.example/a)\na) Mix\nb) Bake')
    // The old format cannot strike text out.
    expect(marks.includes('~~30~~ 60')).toBe(extension !== 'ppt')
    expect(table).toBe(
      'Table\n\nZone | Town | Fee\nNorth | Alby | 12\nNorth | Brant | 15\nSouth | Closed | Closed',
    )
    expect(charts).toMatch(
      /Category \| 2023 \| 2024\nSpring \| (40%|0.4) \| (50%|0.5)\nSummer \|  \| (90%|0.9)/,
    )
    expect(charts).toMatch(/x \| Pts\n1.5 \| 2|Pts \| x\n2 \| 1.5/)
  })
})

test.each(['docx', 'doc', 'odt', 'xlsx', 'xls', 'ods', 'pptx', 'ppt', 'odp'])(
  'a .%s is held to the unpacked limit, and is refused when it is cut short',
  async (extension) => {
    const [name, file] = [`a.${extension}`, sample(extension)]
    await expect(parse(name, file, { unpackedBytes: 2000 })).rejects.toMatchObject({
      code: 'too-large',
    })
    await expect(parse(name, file.subarray(0, file.length / 2))).rejects.toMatchObject({
      code: 'corrupt',
    })
  },
)

test('a file is read by what it holds, whatever its extension says', async () => {
  expect(await parseText('a.docx', sample('doc'))).toContain('Article 1. Hire')
  expect(await parseText('a.doc', sample('rtf'))).toContain('Article 1. Hire')
  expect(await parseText('a.doc', '<html><p>10<sup>6</sup>')).toBe('10⁶')
})
