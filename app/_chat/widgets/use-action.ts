import { useEffect, useState } from 'react'
import { messageOf } from '../../../lib/core/error.ts'
import { isOutage } from '../api.ts'
import { onReconnect } from '../connection.ts'
import { t } from '../text/text.ts'

interface Action {
  isPending: boolean
  /** Why the last run failed. */
  problem?: string
  run(action: () => Promise<unknown>): Promise<void>
}

/** Tracks something that a person started, for a form that shows its own failure. */
export function useAction(): Action {
  const [{ isPending, error }, setState] = useState<{ isPending: boolean; error?: unknown }>({
    isPending: false,
  })
  useEffect(() => {
    if (!isOutage(error)) return
    return onReconnect(() =>
      setState({ isPending: false, error: new Error(t('The connection is back. Try again.')) }),
    )
  }, [error])

  async function run(action: () => Promise<unknown>): Promise<void> {
    setState({ isPending: true })
    try {
      await action()
      setState({ isPending: false })
    } catch (error) {
      setState({ isPending: false, error })
    }
  }
  return { isPending, problem: error === undefined ? undefined : messageOf(error), run }
}
