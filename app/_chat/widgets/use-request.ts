import { useCallback, useEffect, useState } from 'react'
import { messageOf } from '../../../lib/core/error.ts'
import { onReconnect } from '../connection.ts'

interface Outcome<T> {
  value?: T
  problem?: string
}

/**
 * Calls `load` now, whenever it changes, and after an outage in which it failed. The last value
 * stays while the next one loads.
 */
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
  const reload = useCallback(() => setAttempt((count) => count + 1), [])
  useEffect(() => (outcome.problem ? onReconnect(reload) : undefined), [outcome, reload])
  return { ...outcome, reload }
}
