import type { ReactElement, ReactNode } from 'react'

interface DataTableProps {
  label?: string
  columns?: ReactNode[]
  rows: ReactNode[][]
}

const cell = 'min-w-12 border px-2 py-1 text-start align-top wrap-break-word'

export function DataTable({ label, columns, rows }: DataTableProps): ReactElement {
  return (
    <table aria-label={label} dir="auto" className="border-collapse text-xs tabular-nums">
      {columns && (
        <thead>
          <tr>
            {columns.map((name, index) => (
              <th key={index} scope="col" className={`${cell} bg-muted font-medium`}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
      )}
      <tbody>
        {rows.map((row, number) => (
          <tr key={number}>
            {row.map((content, index) => (
              <td key={index} className={cell}>
                {content}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  )
}
