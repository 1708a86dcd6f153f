'use client'

import dynamic from 'next/dynamic'
import type { ReactElement, ReactNode } from 'react'
import { useCanvasContent } from './canvas-context.ts'

const Panel = dynamic(() => import('./panel/panel.tsx').then((m) => m.Panel), { ssr: false })

/** Puts the panel beside the conversation, or over it on a narrow screen. */
export function CanvasLayout({ children }: { children: ReactNode }): ReactElement {
  const { selected, source } = useCanvasContent()
  return (
    <div className="flex h-full min-h-0 min-w-0 flex-1">
      <div className="flex min-h-0 min-w-0 flex-1 flex-col">{children}</div>
      {(selected ?? source) && <Panel />}
    </div>
  )
}
