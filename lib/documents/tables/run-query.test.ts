import { describe, expect, test } from 'vitest'
import { readCsv } from '../formats/csv.ts'
import { runQuery } from './run-query.ts'
import type { Filter, TableQuery } from './table-query.ts'

const sales = `item,city,price,sold
Tea,Oslo,0.10,2024-03-05
Cake,Oslo,0.20,2024-03-31 18:00
Jam,Lima,10,2024-04-01
Bread,Lima,n/a,2023-12-31`

const ask = (csv: string, query: TableQuery) => runQuery(readCsv(csv)[0]!, query)
const sum: TableQuery = { aggregates: [{ function: 'sum', column: 'x' }] }
const earliest: TableQuery = { aggregates: [{ function: 'min', column: 'x' }] }
const columnOf = (...cells: string[]): string =>
  `id;x\n${cells.map((cell) => `a;${cell}`).join('\n')}`

test('aggregates are exact, and say which cells were empty', () => {
  const functions = ['count', 'count_distinct', 'sum', 'average', 'median', 'min', 'max'] as const
  const result = ask(sales, {
    aggregates: functions.map((name) => ({ function: name, column: 'PRICE' })),
  })
  expect(result.rows).toEqual([[3, 3, 10.3, 3.433333333333, 0.2, 0.1, 10]])
  expect(result.notes).toEqual(['"price" has no value in 1 of the matching rows.'])
})

test('a sum too long for a number keeps every digit', () => {
  expect(ask(columnOf('9007199254740993', '0.5'), sum).rows).toEqual([['9007199254740993.5']])
})

test.each<[Filter, string]>([
  [{ column: 'price', operator: '<', value: 2 }, 'Tea Cake'],
  [{ column: 'price', operator: '=', value: '0.1' }, 'Tea'],
  [{ column: 'price', operator: '!=', value: 10 }, 'Tea Cake Bread'],
  [{ column: 'price', operator: 'empty' }, 'Bread'],
  [{ column: 'city', operator: '=', value: 'lima' }, 'Jam Bread'],
  [{ column: 'item', operator: 'in', value: ['Tea', 'Jam'] }, 'Tea Jam'],
  [{ column: 'item', operator: 'contains', value: 'EA' }, 'Tea Bread'],
  [{ column: 'sold', operator: '=', value: '2024-03' }, 'Tea Cake'],
  [{ column: 'sold', operator: '<=', value: '2024-03-31' }, 'Tea Cake Bread'],
  [{ column: 'sold', operator: '>', value: 2023 }, 'Tea Cake Jam'],
])('%j keeps %s', (filter, items) => {
  expect(ask(sales, { filters: [filter], select: ['item'] }).rows.join(' ')).toBe(items)
})

test('filters combine with all or any', () => {
  const filters: Filter[] = [
    { column: 'city', operator: '=', value: 'Oslo' },
    { column: 'price', operator: '>', value: 0.15 },
  ]
  expect(ask(sales, { filters }).matchingRows).toBe(1)
  expect(ask(sales, { filters, match: 'any' }).matchingRows).toBe(3)
})

test('groups can be sorted by their results, and dates grouped by month', () => {
  expect(
    ask(sales, {
      groupBy: ['city'],
      aggregates: [{ function: 'sum', column: 'price' }],
      sort: [{ column: 'sum(price)' }],
    }).rows,
  ).toEqual([
    ['Oslo', 0.3],
    ['Lima', 10],
  ])
  expect(ask(sales, { groupBy: ['sold'], datePeriod: 'month' }).rows).toEqual([
    ['2023-12', 1],
    ['2024-03', 2],
    ['2024-04', 1],
  ])
})

test('rows sort by value with empty cells last, and a cut list says so', () => {
  const result = ask(sales, {
    select: ['item'],
    sort: [{ column: 'price', descending: true }],
    limit: 3,
  })
  expect(result.rows.flat()).toEqual(['Jam', 'Cake', 'Tea'])
  expect(result.notes).toEqual([expect.stringContaining('3 of 4')])
})

test('rows of totals and units are left out, and named', () => {
  const result = ask('id;x\n;kg\na;1\nb;2\nTotal;3', sum)
  expect(result).toMatchObject({
    rows: [[3]],
    totalRows: 2,
    notes: [expect.stringContaining('Total | 3')],
  })
})

test.each<[TableQuery, RegExp]>([
  [{ select: ['cost'] }, /no column "cost".*"price"/],
  [{ aggregates: [{ function: 'sum', column: 'city' }] }, /needs numbers/],
  [{ aggregates: [{ function: 'sum' }] }, /needs a column/],
  [{ filters: [{ column: 'price', operator: '=', value: '0,1' }] }, /like 1234.5/],
  [{ filters: [{ column: 'sold', operator: '>', value: '1/2/2024' }] }, /like 2024-03-05/],
  [{ filters: [{ column: 'city', operator: '>', value: 5 }] }, /holds text/],
])('%j is refused with what to change', (query, message) => {
  expect(() => ask(sales, query)).toThrow(message)
})

describe('numbers', () => {
  test.each([
    [['2,50', '1.234,5'], 1237],
    [['1.234', '0,5'], 1234.5],
    [['1,234', '0.5'], 1234.5],
    [['1,234,567', '1,000'], 1235567],
    [['12,34,567.5'], 1234567.5],
    [["1'000", '1 000,5'], 2000.5],
    [['$5', '($2)', '-$1'], 2],
    [['5 €', '2- €', '−1 €'], 2],
    [['1e3', '１２', '.5'], 1012.5],
    [['0.125', '1.250'], 1.375],
  ])('%j add up to %d', (cells, total) => {
    expect(ask(columnOf(...cells), sum).rows).toEqual([[total]])
  })

  test('one that could mean two things is refused until the separator is given', () => {
    expect(() => ask(columnOf('7', '1.234'), sum)).toThrow(
      /Row 2.*1\.234 or 1234.*decimalSeparator/,
    )
    expect(ask(columnOf('7', '1.234'), { ...sum, decimalSeparator: ',' }).rows).toEqual([[1241]])
  })

  test.each(['y;x\n2,5;1.234', 'id,x\na,"1,234"'])(
    'what the rest of %j suggests is used, and said',
    (csv) => {
      expect(ask(csv, sum)).toMatchObject({
        rows: [[1234]],
        notes: [expect.stringContaining('two ways')],
      })
    },
  )

  test('a stray word stops a sum until it is filtered out', () => {
    const csv = columnOf('1', 'about 5', '2')
    expect(() => ask(csv, sum)).toThrow(/Row 2 of "x" holds "about 5"/)
    expect(
      ask(csv, { ...sum, filters: [{ column: 'x', operator: '!=', value: 'about 5' }] }).rows,
    ).toEqual([[3]])
  })

  test('different currencies are not added up, nor grouped as one', () => {
    expect(() => ask(columnOf('$5', '€5'), sum)).toThrow(/not in \$/)
    expect(ask(columnOf('$5', '€5'), { groupBy: ['x'] }).rows).toHaveLength(2)
  })

  test.each([
    ['5k', '500'],
    ['300', '1.5 M'],
    ['12%', '0.5'],
  ])('%s and %s are not added up, since they may differ in scale', (...cells) => {
    expect(() => ask(columnOf(...cells), sum)).toThrow(/"(500|300|0.5)", which is not in [kM%]/)
  })

  test('a plain number is added to amounts, and zero to anything', () => {
    expect(ask(columnOf('2', '$5'), sum).rows).toEqual([[7]])
    expect(ask(columnOf('0', '5%', '0.0'), sum).rows).toEqual([[5]])
  })

  test('a filter tells codes apart by their leading zeros', () => {
    const matches = (value: string | number, ...cells: string[]) =>
      ask(columnOf(...cells), { filters: [{ column: 'x', operator: '=', value }], select: ['x'] })
        .rows
    expect(matches('010', '010', '10', '0010')).toEqual([['010']])
    expect(matches('10', '010', '10', '10.0')).toEqual([['10'], ['10.0']])
    expect(matches(2134, '02134', '10001')).toEqual([['02134']])
  })

  test('codes keep their leading zeros', () => {
    expect(ask(columnOf('02134', '02134'), { groupBy: ['x'] }).rows).toEqual([['02134', 2]])
  })
})

test('an answer says so when times or dates were ordered as text', () => {
  const note = expect.stringContaining('alphabetical')
  expect(ask(columnOf('9:30 AM', '2:00 PM'), earliest).notes).toEqual([note])
  expect(ask(columnOf('Mai 2024', 'Juni 2023'), { sort: [{ column: 'x' }] }).notes).toEqual([note])
  expect(ask(sales, { sort: [{ column: 'item' }] }).notes).toEqual([])
})

describe('dates', () => {
  test.each([
    [['01/02/2024', '25/12/2024'], '2024-02-01'],
    [['01/02/2024', '12/25/2024'], '2024-01-02'],
    [['1.2.24'], '2024-02-01'],
    [['5 March 2024', 'Jan 7th, 2024', '09-Feb-24'], '2024-01-07'],
    [['2024年3月5日', '2024/4/1'], '2024-03-05'],
    [['3/25/2024 12:05 AM', '3/25/2024 1:00 PM'], '2024-03-25 00:05:00'],
  ])('the earliest of %j is %s', (cells, date) => {
    expect(ask(columnOf(...cells), earliest).rows).toEqual([[date]])
  })

  test('one that could mean two things is refused until the order is given', () => {
    expect(() => ask(columnOf('01/02/2024'), earliest)).toThrow(
      /2024-02-01 or 2024-01-02.*dateOrder/,
    )
    expect(ask(columnOf('01/02/2024'), { ...earliest, dateOrder: 'month-first' }).rows).toEqual([
      ['2024-01-02'],
    ])
  })

  test('a day that does not exist is refused', () => {
    expect(() => ask(columnOf('2024-02-28', '2024-02-30'), earliest)).toThrow(/not a date/)
  })
})
