'use client'

import { lazy, type ReactElement, type ReactNode } from 'react'
import { Deferred } from '../widgets/deferred.tsx'
import { useCanvas, useCanvasContent } from './canvas-context.ts'

const Panel = lazy(async () => ({ default: (await import('./panel/panel.tsx')).Panel }))

/** Puts the panel beside the conversation, or over it on a narrow screen. */
export function CanvasLayout({ children }: { children: ReactNode }): ReactElement {
  const { selected, source } = useCanvasContent()
  return (
    <div className="flex h-full min-h-0 min-w-0 flex-1">
      <div className="flex min-h-0 min-w-0 flex-1 flex-col">{children}</div>
      {(selected ?? source) && (
        <Deferred fallback={null} failure={<LoadFailure />}>
          <Panel />
        </Deferred>
      )}
    </div>
  )
}

function LoadFailure(): ReactElement {
  const { close } = useCanvas()
  return (
    <div className="fixed end-4 top-16 z-40 ms-4 flex items-center gap-4 rounded-xl border bg-popover p-4 text-sm shadow-lg">
      <p role="alert">The canvas could not be loaded. Reload the page to try again.</p>
      <button type="button" className="font-medium text-primary" onClick={close}>
        Dismiss
      </button>
    </div>
  )
}
