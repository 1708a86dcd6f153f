import { useEffect, useState } from 'react'
import { messageOf } from '@/lib/core/error.ts'
import type { SourceNode } from '@/lib/protocol/parts.ts'
import { onReconnect } from '../connection.ts'
import { t } from '../text/text.ts'

export interface Loaded<T> {
  value?: T
  failure?: string
}

function describe(error: unknown): string {
  const gone =
    typeof error === 'object' && error !== null && 'status' in error && error.status === 404
  return gone
    ? t('The file is no longer on the server.')
    : t('The file cannot be shown. {reason}', { reason: messageOf(error) })
}

/** Loads a source's file. The signal fires once the result is no longer wanted. */
export function useLoaded<T>(
  source: SourceNode,
  load: (source: SourceNode, signal: AbortSignal) => Promise<T>,
): Loaded<T> {
  const [loaded, setLoaded] = useState<Loaded<T> & { source?: SourceNode }>({})
  const [attempt, setAttempt] = useState(0)
  useEffect(() => {
    const left = new AbortController()
    void load(source, left.signal)
      .then(
        (value) => ({ value }),
        (error: unknown) => ({ failure: describe(error) }),
      )
      .then((result) => left.signal.aborted || setLoaded({ ...result, source }))
    return () => left.abort()
  }, [source, load, attempt])
  useEffect(() => {
    if (loaded.failure) return onReconnect(() => setAttempt((count) => count + 1))
  }, [loaded])
  return loaded.source === source ? loaded : {}
}
