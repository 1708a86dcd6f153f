import { parse } from 'csv-parse/sync'
import { codeOf, messageOf } from '../../core/error.ts'
import { skip } from '../skipped.ts'
import type { Table } from './table.ts'
import { findTables } from './sheets/table-finder.ts'
import { withoutFence } from './text.ts'

/** In order of preference: a comma is the likeliest to be part of a value. */
const delimiters = ['\t', ';', '|', ',']
const noDelimiter = '\0'

export function readCsv(source: string): Table[] {
  // Excel's own way to name the delimiter.
  const hint = /^"?sep=(.)"?\n/i.exec(source)
  const text = withoutFence(source.slice(hint?.[0].length))
  const delimiter = hint?.[1] ?? detectDelimiter(text)
  try {
    const lines = parseRows(text, delimiter).map((cells) => ({ cells }))
    return findTables(lines).map((table) => ({ ...table, delimiter }))
  } catch (error) {
    if (codeOf(error) !== 'CSV_QUOTE_NOT_CLOSED') throw skip('corrupt', messageOf(error), error)
    const line = text.split('\n').findLastIndex((each) => each.split('"').length % 2 === 0) + 1
    throw skip(
      'corrupt',
      `A quotation mark near line ${line} is never closed. Close or double it.`,
      error,
    )
  }
}

function parseRows(text: string, delimiter: string, limit?: number): string[][] {
  return parse(text, {
    delimiter,
    record_delimiter: '\n',
    relax_column_count: true,
    relax_quotes: true,
    // So that a quote still opens a field after ", ". It would swallow empty tabbed fields.
    ltrim: delimiter !== '\t',
    escape: escapesWithBackslash(text) ? '\\' : '"',
    skip_records_with_error: limit !== undefined,
    to: limit,
  })
}

/** The delimiter that gives the most rows of one width. */
function detectDelimiter(text: string): string {
  const sample = text.slice(0, 256 * 1024)
  // A single column of numbers with decimal commas.
  if (/^[^,;\t|\n]+\n+(-?\d[\d.]*(,\d+)?(\n+|$))+$/.test(sample.slice(0, 2000).replace(/,$/, '')))
    return noDelimiter

  let best = { delimiter: noDelimiter, rows: 0 }
  for (const delimiter of delimiters.filter((candidate) => sample.includes(candidate))) {
    const widths = parseRows(sample, delimiter, 100)
      .filter((row) => row.some((cell) => cell.trim()))
      .map((row) => row.length)
    const rows = Math.max(
      0,
      ...widths.map((width) => (width > 1 ? widths.filter((other) => other === width).length : 0)),
    )
    const isCommon = widths.filter((width) => width > 1).length >= Math.min(2, widths.length / 2)
    if (isCommon && rows > best.rows) best = { delimiter, rows }
  }
  return best.delimiter
}

/** Database exports write \" where spreadsheets write "". */
function escapesWithBackslash(text: string): boolean {
  return /\\"[^,;\t|\n"]/.test(text) && !/[^\\,;\t|\n]""/.test(text)
}
