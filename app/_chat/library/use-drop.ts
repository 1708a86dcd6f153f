import { useEffect, useEffectEvent, useRef, useState } from 'react'
import type { PlacedFile } from './paths.ts'
import { droppedFiles } from './picked-files.ts'

/** Where files are held over the page: over an element with `data-folder`, or anywhere else. */
export interface DropTarget {
  folder?: string
}

/** Takes files and folders that are dropped anywhere on the page. */
export function useDrop(
  onDrop: (files: Promise<PlacedFile[]>, target: DropTarget) => void,
): DropTarget | undefined {
  const [target, setTarget] = useState<DropTarget>()
  // Every element that the pointer crosses fires its own enter and leave.
  const depth = useRef(0)

  const handle = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return
    event.preventDefault()
    const over = event.target instanceof Element ? event.target.closest('[data-folder]') : null
    const folder = over?.getAttribute('data-folder') ?? undefined
    if (event.type === 'dragenter') {
      depth.current++
      setTarget({ folder })
    }
    if (event.type === 'drop') onDrop(droppedFiles(event.dataTransfer), { folder })
    if (event.type === 'drop' || (event.type === 'dragleave' && --depth.current <= 0)) {
      depth.current = 0
      setTarget(undefined)
    }
  })
  useEffect(() => {
    const listening = new AbortController()
    for (const type of ['dragenter', 'dragover', 'dragleave', 'drop'] as const) {
      addEventListener(type, (event) => handle(event), { signal: listening.signal })
    }
    return () => listening.abort()
  }, [])
  return target
}
