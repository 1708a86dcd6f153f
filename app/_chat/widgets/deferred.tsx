import { Component, type ReactNode, Suspense } from 'react'

interface DeferredProps {
  fallback: ReactNode
  /** Shown in place of `fallback` once loading or rendering has failed. */
  failure?: ReactNode
  children: ReactNode
}

/** Shows `fallback` while its children load, and keeps their failure from spreading. */
export class Deferred extends Component<DeferredProps, { hasFailed: boolean }> {
  override state = { hasFailed: false }

  static getDerivedStateFromError() {
    return { hasFailed: true }
  }

  override render() {
    const { fallback, failure = fallback, children } = this.props
    return this.state.hasFailed ? failure : <Suspense fallback={fallback}>{children}</Suspense>
  }
}
