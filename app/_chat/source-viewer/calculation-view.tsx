import type { ReactElement } from 'react'
import type { SourceNode } from '@/lib/protocol/parts.ts'
import type { UsedRows } from '@/lib/documents/tables/used-rows.ts'
import { t } from '../text/text.ts'
import { DataTable } from './data-table.tsx'

/** What the table tool worked out, and from which rows. It shows them as they were at that time. */
export function CalculationView({ source }: { source: SourceNode }): ReactElement {
  const used = source.metadata.used_rows as UsedRows | undefined
  return (
    <div
      role="document"
      aria-label={t('Calculation')}
      tabIndex={0}
      className="min-h-0 flex-1 space-y-4 overflow-auto px-5 py-6 text-sm -outline-offset-2 @lg:px-10"
    >
      {source.text.split('\n\n').map((paragraph, index) => (
        <Paragraph key={index} text={paragraph} isResult={index === 1} />
      ))}
      {used && used.rows.length > 0 && <Rows {...used} />}
    </div>
  )
}

function Paragraph({ text, isResult }: { text: string; isResult: boolean }): ReactElement {
  const [columns = [], ...rows] = text.split('\n').map((line) => line.split(' | '))
  // A cell with a bar or a line break of its own would put values under the wrong heading.
  const isTable = isResult && rows.every((row) => row.length === columns.length)
  if (isTable) return <DataTable label={t('Result')} columns={columns} rows={rows} />
  return (
    <p dir="auto" className="wrap-anywhere whitespace-pre-wrap">
      {text}
    </p>
  )
}

function Rows({ columns, rows, count }: UsedRows): ReactElement {
  const title =
    rows.length < count
      ? t('The first {shown} of the {count} rows used', { shown: rows.length, count })
      : t('The rows used')
  return (
    <>
      <h3 className="pt-2 font-semibold">{title}</h3>
      <DataTable
        label={title}
        columns={[t('Row'), ...columns]}
        rows={rows.map(({ number, cells }) => [number, ...cells])}
      />
    </>
  )
}
