'use client'

import type { ReactElement, ReactNode } from 'react'
import { t } from '../text/text.ts'
import { Deferred } from '../widgets/deferred.tsx'
import { lazyPart } from '../widgets/lazy-part.tsx'
import { useCanvas, useCanvasContent } from './canvas-context.ts'
import { useBackButton } from './use-back-button.ts'
import { useWideScreen } from './use-wide-screen.ts'

const Panel = lazyPart(async () => ({ default: (await import('./panel/panel.tsx')).Panel }))

/** Puts the panel beside the conversation, or over it on a narrow screen. */
export function CanvasLayout({ children }: { children: ReactNode }): ReactElement {
  const { close, closeSource } = useCanvas()
  const { selected, source } = useCanvasContent()
  const layers = [selected, source].filter(Boolean).length
  useBackButton(useWideScreen() ? 0 : layers, (left) => (left > 0 ? closeSource() : close()))
  return (
    <div className="flex h-full min-h-0 min-w-0 flex-1">
      <div className="flex min-h-0 min-w-0 flex-1 flex-col">{children}</div>
      {layers > 0 && (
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
      <p role="alert">{t('The canvas could not be loaded.')}</p>
      <button type="button" className="font-medium text-primary" onClick={close}>
        {t('Dismiss')}
      </button>
    </div>
  )
}
