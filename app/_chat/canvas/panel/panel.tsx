'use client'

import { type KeyboardEvent, type ReactElement, useRef } from 'react'
import { cn } from '@/lib/utils.ts'
import { SourceViewer } from '../../source-viewer/source-viewer.tsx'
import { useCanvas, useCanvasContent } from '../canvas-context.ts'
import { useWideScreen } from '../use-wide-screen.ts'
import { ArtifactView } from './artifact-view.tsx'
import { PanelBoundary } from './panel-boundary.tsx'
import { ResizeHandle, usePanelShare } from './resize-handle.tsx'
import { useCovering, usePanelFocus } from './use-panel-focus.ts'

export function Panel(): ReactElement {
  const { close, closeSource } = useCanvas()
  const { selected, source } = useCanvasContent()
  const wide = useWideScreen()
  const panel = useRef<HTMLElement>(null)
  const [share, setShare] = usePanelShare()
  useCovering(panel, !wide)
  usePanelFocus(panel)

  function onKeyDown({ key, defaultPrevented, target, nativeEvent }: KeyboardEvent): void {
    // In the editor, Escape frees the Tab key.
    const inEditor = target instanceof Element && target.closest('.cm-editor')
    if (key !== 'Escape' || defaultPrevented || nativeEvent.isComposing || inEditor) return
    if (source) closeSource()
    else close()
  }

  return (
    <section
      ref={panel}
      role="region"
      aria-label="Canvas"
      tabIndex={-1}
      onKeyDown={onKeyDown}
      style={wide ? { width: `${share}%` } : undefined}
      className={cn(
        'flex min-h-0 min-w-0 flex-col bg-background outline-none',
        wide
          ? 'relative max-w-[calc(100%-20rem)] min-w-90 shrink-0 border-l'
          : 'fixed inset-0 z-40',
      )}
    >
      {wide && <ResizeHandle panel={panel} share={share} onChange={setShare} />}
      <div className="@container relative min-h-0 flex-1">
        {selected && (
          // Hidden, not removed, so that coming back from a source keeps the reader's place.
          <div className={cn('flex h-full flex-col', source && 'invisible')} inert={!!source}>
            <PanelBoundary key={selected.key} onClose={close}>
              <ArtifactView version={selected} />
            </PanelBoundary>
          </div>
        )}
        {source && (
          <div className="absolute inset-0 flex flex-col bg-background">
            <PanelBoundary key={source.id} onClose={close}>
              <SourceViewer source={source} backTo={selected?.title} />
            </PanelBoundary>
          </div>
        )}
      </div>
    </section>
  )
}
