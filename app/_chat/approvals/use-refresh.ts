import { useEffect, useEffectEvent } from 'react'

const everyMs = 5000

/** Calls `reload` from time to time while the page is visible, and when it comes back into view. */
export function useRefresh(reload: () => void): void {
  const refresh = useEffectEvent(() => document.hidden || reload())
  useEffect(() => {
    const look = () => refresh()
    const timer = setInterval(look, everyMs)
    document.addEventListener('visibilitychange', look)
    return () => {
      clearInterval(timer)
      document.removeEventListener('visibilitychange', look)
    }
  }, [])
}
