import type { ReactElement, ReactNode } from 'react'
import { t } from '../text/text.ts'
import { Deferred } from './deferred.tsx'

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

/** Shows its children once their code has arrived, which may be after an outage. */
export function Loading({ label, children }: { label: string; children: ReactNode }): ReactElement {
  const failure = (
    <p role="alert" className="p-6 text-sm text-muted-foreground">
      {t('This could not be loaded. It will appear once the server can be reached.')}
    </p>
  )
  return (
    <Deferred fallback={<LoadingLines label={label} />} failure={failure}>
      {children}
    </Deferred>
  )
}
