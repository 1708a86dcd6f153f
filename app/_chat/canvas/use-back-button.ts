import { useEffect, useEffectEvent } from 'react'

const layersInHistory = (): number => Number(history.state?.canvasLayers ?? 0)

/**
 * Gives each layer that covers the page an entry in the history, so that Back closes it.
 * `onBack` is told how many layers are left.
 */
export function useBackButton(layers: number, onBack: (left: number) => void): void {
  useEffect(() => {
    const entered = layersInHistory()
    if (entered > layers) history.go(layers - entered)
    for (let layer = entered + 1; layer <= layers; layer++) {
      history.pushState({ ...history.state, canvasLayers: layer }, '')
    }
  }, [layers])

  const follow = useEffectEvent(() => {
    const entered = layersInHistory()
    if (entered < layers) onBack(entered)
    // Forward has led to the entry of a layer that is closed.
    if (entered > layers) history.go(layers - entered)
  })
  useEffect(() => {
    const listener = (): void => follow()
    addEventListener('popstate', listener)
    return () => removeEventListener('popstate', listener)
  }, [])
}
