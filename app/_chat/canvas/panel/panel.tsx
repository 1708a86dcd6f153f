'use client'

import { type KeyboardEvent, type ReactElement, useRef } from 'react'
import { Button } from '@/components/ui/button.tsx'
import { cn } from '@/lib/utils.ts'
import { SourceViewer } from '../../source-viewer/source-viewer.tsx'
import { t } from '../../text/text.ts'
import { Deferred } from '../../widgets/deferred.tsx'
import { isComposing } from '../../widgets/enter-key.ts'
import { useCanvas, useCanvasContent } from '../canvas-context.ts'
import { useWideScreen } from '../use-wide-screen.ts'
import { ArtifactView } from './artifact-view.tsx'
import { EmptyState } from './notice.tsx'
import './panel.css'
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

  function onKeyDown(event: KeyboardEvent): void {
    const { key, defaultPrevented, target } = event
    // In the editor, Escape frees the Tab key.
    const inEditor = target instanceof Element && target.closest('.cm-editor')
    if (key !== 'Escape' || defaultPrevented || isComposing(event) || inEditor) return
    if (source) closeSource()
    else close()
  }

  return (
    <section
      ref={panel}
      role="region"
      aria-label={t('Canvas')}
      tabIndex={-1}
      onKeyDown={onKeyDown}
      style={wide ? { width: `${share}%` } : undefined}
      className={cn(
        'canvas-panel flex min-h-0 min-w-0 flex-col bg-background outline-none',
        wide
          ? 'relative max-w-[calc(100%-20rem)] min-w-90 shrink-0 border-s'
          : 'fixed inset-0 z-40',
      )}
    >
      {wide && <ResizeHandle panel={panel} share={share} onChange={setShare} />}
      <div className="@container relative min-h-0 flex-1">
        {selected && (
          // Hidden, not removed, so that coming back from a source keeps the reader's place.
          <div className={cn('flex h-full flex-col', source && 'invisible')} inert={!!source}>
            <Deferred key={selected.key} fallback={null} failure={<Failure />}>
              <ArtifactView version={selected} />
            </Deferred>
          </div>
        )}
        {source && (
          <div className="absolute inset-0 flex flex-col bg-background">
            <Deferred key={source.id} fallback={null} failure={<Failure />}>
              <SourceViewer source={source} backTo={selected?.title} />
            </Deferred>
          </div>
        )}
      </div>
    </section>
  )
}

function Failure(): ReactElement {
  const { close } = useCanvas()
  return (
    <EmptyState alert title={t('This could not be shown')}>
      <Button size="sm" variant="outline" onClick={close}>
        {t('Close')}
      </Button>
    </EmptyState>
  )
}
