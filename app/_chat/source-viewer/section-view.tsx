import type { ReactElement, ReactNode } from 'react'
import { sourceLocation } from '../sources/source-nodes.ts'
import { DataTable } from './data-table.tsx'
import type { ShownSection } from './excerpt.ts'
import { splitByRanges, type TextRange } from './find-passage.ts'
import { outlineOf } from './outline.ts'

/** A stretch of a section's text, with whatever of the passage is in it marked. */
export function marked({ text, marks }: ShownSection, { start, end }: TextRange): ReactNode {
  return splitByRanges(text.slice(start, end), start, marks).map((piece, index) =>
    piece.marked ? (
      <mark
        key={index}
        className="rounded-xs bg-highlight box-decoration-clone py-0.5 text-foreground"
      >
        {piece.text}
      </mark>
    ) : (
      piece.text
    ),
  )
}

/** A section, slide or sheet of a file that the server has read. */
export function SectionView({ section }: { section: ShownSection }): ReactElement {
  const { page_number, slide_number, sheet } = section.metadata
  const place = sourceLocation({ metadata: { page_number, slide_number, sheet } })
  return (
    <div className="space-y-3">
      {place && (
        <p dir="auto" className="border-b pb-1 text-xs font-medium text-muted-foreground">
          {place}
        </p>
      )}
      {outlineOf(section).map((shape, index) => {
        if (shape.kind === 'table') {
          const rows = shape.rows.map(({ cells }) =>
            (shape.columns ?? cells).map((_, at) => cells[at] && marked(section, cells[at])),
          )
          return <DataTable key={index} columns={shape.columns} rows={rows} />
        }
        const Tag = shape.kind === 'heading' ? 'h3' : 'p'
        return (
          <Tag
            key={index}
            className={`[unicode-bidi:plaintext] ${Tag === 'h3' ? 'text-base font-semibold' : ''}`}
          >
            {marked(section, shape.range)}
          </Tag>
        )
      })}
    </div>
  )
}
