import { useEffect, useState } from 'react'
import { messageOf } from '../../../lib/core/error.ts'

interface Outcome<T> {
  value?: T
  problem?: string
}

/** Calls `load` now and whenever it changes. The last value stays while the next one loads. */
export function useRequest<T>(load: () => Promise<T>): Outcome<T> & { reload(): void } {
  const [outcome, setOutcome] = useState<Outcome<T>>({})
  const [attempt, setAttempt] = useState(0)
  useEffect(() => {
    let isCurrent = true
    load().then(
      (value) => isCurrent && setOutcome({ value }),
      (error) => isCurrent && setOutcome(({ value }) => ({ value, problem: messageOf(error) })),
    )
    return () => void (isCurrent = false)
  }, [load, attempt])
  return { ...outcome, reload: () => setAttempt((count) => count + 1) }
}
