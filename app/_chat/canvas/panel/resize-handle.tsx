import {
  type KeyboardEvent,
  type PointerEvent,
  type ReactElement,
  type RefObject,
  useState,
} from 'react'
import { recall, remember } from '../../browser-storage.ts'
import { t } from '../../text/text.ts'

// The panel's share of the width beside the sidebar, in percent.
const smallest = 25
const usual = 55
const largest = 75
const step = 5
const storageKey = 'canvas-share'

const clamp = (share: number): number => Math.min(largest, Math.max(smallest, share))

export function usePanelShare(): [number, (share: number) => void] {
  const [share, setShare] = useState(() =>
    clamp(Number(recall('localStorage', storageKey)) || usual),
  )
  function change(next: number): void {
    setShare(clamp(next))
    remember('localStorage', storageKey, String(clamp(next)))
  }
  return [share, change]
}

const isRightToLeft = (element: Element): boolean => getComputedStyle(element).direction === 'rtl'

interface ResizeHandleProps {
  panel: RefObject<HTMLElement | null>
  share: number
  onChange: (share: number) => void
}

export function ResizeHandle({ panel, share, onChange }: ResizeHandleProps): ReactElement {
  function onPointerMove({ currentTarget, pointerId, clientX }: PointerEvent): void {
    const row = panel.current?.parentElement?.getBoundingClientRect()
    if (!row || !currentTarget.hasPointerCapture(pointerId)) return
    const width = isRightToLeft(currentTarget) ? clientX - row.left : row.right - clientX
    onChange((100 * width) / row.width)
  }

  function onKeyDown(event: KeyboardEvent): void {
    const leftwards = isRightToLeft(event.currentTarget) ? -step : step
    const moves: Record<string, number> = {
      ArrowLeft: share + leftwards,
      ArrowRight: share - leftwards,
      Home: smallest,
      End: largest,
      Enter: usual,
    }
    const next = moves[event.key]
    if (next === undefined) return
    event.preventDefault()
    onChange(next)
  }

  return (
    <div
      role="separator"
      aria-label={t('Resize the canvas')}
      aria-orientation="vertical"
      aria-valuemin={smallest}
      aria-valuemax={largest}
      aria-valuenow={Math.round(share)}
      tabIndex={0}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={onPointerMove}
      onDoubleClick={() => onChange(usual)}
      onKeyDown={onKeyDown}
      className="group absolute inset-y-0 -start-1 z-20 w-3 cursor-col-resize touch-none outline-none select-none"
    >
      <div className="ms-0.5 h-full w-0.5 transition-colors group-hover:bg-primary/60 group-focus-visible:bg-primary group-active:bg-primary" />
    </div>
  )
}
