import { type RefObject, useEffect, useEffectEvent, useRef } from 'react'
import { messageBoxId } from '../../composer/message-box.ts'
import { useCanvasContent } from '../canvas-context.ts'

/**
 * Takes the focus when the user asks for the panel, never when it opens by itself, and hands it
 * back on leaving.
 */
export function usePanelFocus(panel: RefObject<HTMLElement | null>): void {
  const { request, selected } = useCanvasContent()
  const opener = useRef<Element>(null)

  useEffect(() => {
    if (!request) return
    if (request.from && !panel.current?.contains(request.from)) opener.current = request.from
    const { to } = request
    const target = to instanceof HTMLElement && panel.current?.contains(to) ? to : panel.current
    target?.focus({ preventScroll: true })
  }, [panel, request])

  const handBack = useEffectEvent(() => {
    const card = selected && document.querySelector(`[data-version="${CSS.escape(selected.id)}"]`)
    // The panel may have opened by itself, or its opener may be gone.
    const places = [opener.current, card, document.getElementById(messageBoxId)]
    for (const place of places) {
      const isLost = document.activeElement === document.body
      if (isLost && place instanceof HTMLElement) place.focus({ preventScroll: true })
    }
  })
  useEffect(() => () => handBack(), [])
}

/** While the panel covers the page, keeps keyboards and screen readers out of what lies beneath. */
export function useCovering(panel: RefObject<HTMLElement | null>, covering: boolean): void {
  useEffect(() => {
    if (!covering) return
    const covered: HTMLElement[] = []
    for (let node = panel.current; node && node !== document.body; node = node.parentElement) {
      for (const sibling of node.parentElement?.children ?? []) {
        if (sibling !== node && sibling instanceof HTMLElement && !sibling.inert) {
          covered.push(sibling)
        }
      }
    }
    for (const element of covered) element.inert = true
    return () => {
      for (const element of covered) element.inert = false
    }
  }, [panel, covering])
}
