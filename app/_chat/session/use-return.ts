import { useEffect, useEffectEvent } from 'react'
import type { Me } from '../../../lib/protocol/people.ts'
import { loadMe } from './session.ts'

/** Calls `onReturn` when the person comes back from another window in which they signed in. */
export function useReturn(onReturn: (me: Me) => void): void {
  const check = useEffectEvent(() => void loadMe().then(onReturn, () => {}))
  useEffect(() => {
    const listener = () => check()
    addEventListener('focus', listener)
    return () => removeEventListener('focus', listener)
  }, [])
}
