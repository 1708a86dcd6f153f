'use client'

import { TriangleAlert } from 'lucide-react'
import { memo } from 'react'
import { Skeleton } from '../../../components/ui/skeleton.tsx'
import { ComponentBoundary } from './component-boundary.tsx'
import { components, useComponent, type ViewProps } from './registry.ts'

interface CustomPartProps extends ViewProps {
  /** The part's type without `data-`. */
  name: string
}

/** Renders all of a message's parts of one type with the user's component. */
export const CustomPart = memo(function CustomPart({ name, ...props }: CustomPartProps) {
  const component = useComponent(components, name)
  if (!component) return <Skeleton className="h-16 rounded-xl" />
  return (
    <ComponentBoundary
      {...props}
      component={component}
      renderError={(error) => <ComponentError filename={component.filename} error={error} />}
    />
  )
}, sameProps)

function sameProps(before: CustomPartProps, after: CustomPartProps): boolean {
  return (
    before.name === after.name &&
    before.messageId === after.messageId &&
    before.questionId === after.questionId &&
    before.events.length === after.events.length &&
    before.events.every((event, index) => event === after.events[index])
  )
}

function ComponentError({ filename, error }: { filename: string; error: string }) {
  return (
    <div
      role="alert"
      className="flex gap-3 rounded-xl border border-destructive/30 px-4 py-3 text-sm"
    >
      <TriangleAlert className="mt-0.5 size-4 shrink-0 text-destructive" />
      <div className="min-w-0 wrap-anywhere">
        <p className="font-medium">Error in {filename}</p>
        <pre className="mt-1 text-xs whitespace-pre-wrap text-muted-foreground">{error}</pre>
      </div>
    </div>
  )
}
