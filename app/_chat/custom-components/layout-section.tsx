'use client'

import type { ReactNode } from 'react'
import { useConversation } from '../chat-context.tsx'
import { ComponentBoundary } from './component-boundary.tsx'
import { ComponentError } from './component-error.tsx'
import { layout, useComponent, useNames } from './registry.ts'

interface LayoutSectionProps {
  name: 'header' | 'footer'
  /** Shown when there is no such file, or outside dev mode when it is broken. */
  fallback?: ReactNode
}

const noEvents: unknown[] = []

/** Stays empty while it loads, so that the default does not flash before the user's own. */
export function LayoutSection({ name, fallback }: LayoutSectionProps) {
  const names = useNames(layout)
  if (!names) return null
  return names.includes(name) ? <CustomSection name={name} fallback={fallback} /> : fallback
}

function CustomSection({ name, fallback }: LayoutSectionProps) {
  const component = useComponent(layout, name)
  const { devMode } = useConversation().config
  if (!component) return null
  const renderError = (error: string) =>
    devMode ? <ComponentError filename={component.filename} error={error} /> : fallback
  return <ComponentBoundary component={component} events={noEvents} renderError={renderError} />
}
