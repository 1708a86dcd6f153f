import { type RefObject, useEffect, useEffectEvent } from 'react'
import { type Passage, selectedPassage } from '@/lib/compiler/preview/selection.ts'

/** Tells what is selected inside `area`. A selection elsewhere, as in a text box, changes nothing. */
export function useSelectedPassage(
  area: RefObject<HTMLElement | null>,
  onSelect: (passage: Passage) => void,
): void {
  const report = useEffectEvent(() => {
    const passage = area.current && selectedPassage(area.current)
    if (passage) onSelect(passage)
  })
  useEffect(() => {
    const listener = (): void => report()
    document.addEventListener('selectionchange', listener)
    return () => document.removeEventListener('selectionchange', listener)
  }, [])
}
