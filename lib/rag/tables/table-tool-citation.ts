import { randomUUID } from 'node:crypto'
import { TextNode } from '../../documents/document.ts'
import type { QueryResult } from '../../documents/tables/run-query.ts'
import type { TableQuery } from '../../documents/tables/table-query.ts'
import type { UsedRows } from '../../documents/tables/used-rows.ts'
import type { TableFile } from './table-files.ts'

/** The source of an answer: what was calculated, over which rows, and what came out. */
export function citationOf(
  file: TableFile,
  query: TableQuery,
  result: QueryResult & { sheet?: string; usedRows: UsedRows },
): TextNode {
  const { sheet, columns, rows, rowRanges, usedRows, notes } = result
  const filters = query.filters?.map(({ column, operator, value = '' }) =>
    `${column} ${operator} ${value}`.trim(),
  )
  const paragraphs = [
    [
      `${calculationOf(query, columns)} ${rowsOf(result)}`,
      ...(filters?.length
        ? [`Where ${filters.join(query.match === 'any' ? ' or ' : ' and ')}`]
        : []),
    ],
    [columns, ...rows].map((row) => row.join(' | ')),
    notes,
  ]
  return new TextNode({
    id_: randomUUID(),
    text: paragraphs
      .map((lines) => lines.join('\n'))
      .join('\n\n')
      .trimEnd(),
    metadata: {
      ...file.metadata,
      ...(sheet !== undefined && { sheet }),
      calculation: true,
      row_ranges: rowRanges,
      used_rows: usedRows,
    },
    excludedLlmMetadataKeys: ['row_ranges', 'used_rows'],
  })
}

function calculationOf({ groupBy = [], aggregates = [] }: TableQuery, columns: string[]): string {
  if (groupBy.length + aggregates.length === 0) return 'Selected'
  const [keys, measures] = [columns.slice(0, groupBy.length), columns.slice(groupBy.length)]
  return `Calculated ${measures.join(', ')}${keys.length > 0 ? ` for each ${keys.join(' and ')}` : ''} over`
}

function rowsOf({ matchingRows, totalRows, rowRanges }: QueryResult): string {
  const count = `${matchingRows} of ${totalRows} rows`
  if (matchingRows === 0) return count
  const listed = rowRanges.reduce((sum, [first, last]) => sum + last - first + 1, 0)
  const ranges = rowRanges.map(([first, last]) => (first === last ? first : `${first}–${last}`))
  return `${count}: ${ranges.join(', ')}${listed < matchingRows ? ` and ${matchingRows - listed} more` : ''}`
}
