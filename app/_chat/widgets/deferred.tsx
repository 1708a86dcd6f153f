import { Component, type ReactNode, Suspense } from 'react'
import { awaitServer, onReconnect } from '../connection.ts'
import { LoadFailure } from './lazy-part.tsx'

interface DeferredProps {
  fallback: ReactNode
  /** Shown in place of `fallback` once loading or rendering has failed. */
  failure?: ReactNode
  onFailure?(): void
  children: ReactNode
}

/** A download that fails more often, while the server answers, is one that the server lacks. */
const mostRetries = 3

/**
 * Shows `fallback` while its children load, and keeps their failure from spreading. What could not
 * be downloaded appears once the server is back.
 */
export class Deferred extends Component<DeferredProps, { hasFailed: boolean }> {
  override state = { hasFailed: false }
  #retries = 0
  #stopWaiting?: () => void

  static getDerivedStateFromError() {
    return { hasFailed: true }
  }

  override componentDidCatch(error: unknown) {
    this.props.onFailure?.()
    if (!(error instanceof LoadFailure)) return
    this.#stopWaiting?.()
    this.#stopWaiting = onReconnect(() => {
      this.#stopWaiting?.()
      this.#retries++
      this.setState({ hasFailed: false })
    })
    if (this.#retries < mostRetries) void awaitServer()
  }

  override componentWillUnmount() {
    this.#stopWaiting?.()
  }

  override render() {
    const { fallback, failure = fallback, children } = this.props
    return this.state.hasFailed ? failure : <Suspense fallback={fallback}>{children}</Suspense>
  }
}
