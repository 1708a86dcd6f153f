/** A spreadsheet would run such text as a formula, also after the blanks that it trims. */
const formula = /^[\s\0]*[=+\-@＝＋－＠]|^[\t\r\n]/

/** CSV that a spreadsheet opens with all text as text. A number in a column such as `ratedAt` is a time. */
export async function* csvLines(
  columns: string[],
  pages: AsyncIterable<object[]> | object[][],
): AsyncGenerator<string> {
  const { stringify } = await import('csv-stringify/sync')
  yield stringify([columns], { bom: true, record_delimiter: 'windows' })
  for await (const rows of pages) {
    yield stringify(rows, {
      columns,
      record_delimiter: 'windows',
      quoted_string: true,
      cast: {
        string: (value) => (formula.test(value) ? `'${value}` : value),
        number: (value, { column }) =>
          String(column).endsWith('At') ? new Date(value).toISOString() : String(value),
        boolean: String,
      },
    })
  }
}
