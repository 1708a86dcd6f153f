import { useState } from 'react'
import { messageOf } from '../../../lib/core/error.ts'

interface Action {
  isPending: boolean
  /** Why the last run failed. */
  problem?: string
  run(action: () => Promise<unknown>): Promise<void>
}

/** Tracks something that a person started, for a form that shows its own failure. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({ isPending: false })
  async function run(action: () => Promise<unknown>): Promise<void> {
    setState({ isPending: true })
    try {
      await action()
      setState({ isPending: false })
    } catch (error) {
      setState({ isPending: false, problem: messageOf(error) })
    }
  }
  return { ...state, run }
}
