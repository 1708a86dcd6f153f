import { useEffect, useEffectEvent, useRef, useState } from 'react'

/** Takes files that are dropped anywhere on the page. Gives the element that they are held over. */
export function useFileDrop(
  onDrop: (dropped: DataTransfer, over: Element) => void,
): Element | undefined {
  const [heldOver, setHeldOver] = useState<Element>()
  // Every element that the pointer crosses fires its own enter and leave.
  const depth = useRef(0)

  const handle = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return
    event.preventDefault()
    const over = event.target instanceof Element ? event.target : document.body
    if (event.type === 'dragenter') {
      depth.current++
      setHeldOver(over)
    }
    if (event.type === 'drop') onDrop(event.dataTransfer, over)
    if (event.type === 'drop' || (event.type === 'dragleave' && --depth.current <= 0)) {
      depth.current = 0
      setHeldOver(undefined)
    }
  })
  useEffect(() => {
    const listening = new AbortController()
    for (const type of ['dragenter', 'dragover', 'dragleave', 'drop'] as const) {
      addEventListener(type, (event) => handle(event), { signal: listening.signal })
    }
    return () => listening.abort()
  }, [])
  return heldOver
}
