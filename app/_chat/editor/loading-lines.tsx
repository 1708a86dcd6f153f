import type { ReactElement } from 'react'

const widths = ['w-2/5', 'w-11/12', 'w-4/5', 'w-5/6', 'w-3/5']

/** Stands in for text that is on its way. */
export function LoadingLines({ label }: { label: string }): ReactElement {
  return (
    <div role="status" className="w-full space-y-3 p-6 motion-safe:animate-pulse">
      <span className="sr-only">{label}</span>
      {widths.map((width) => (
        <div key={width} className={`h-3 rounded-full bg-muted ${width}`} />
      ))}
    </div>
  )
}
