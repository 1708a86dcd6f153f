import { Component, type ReactNode, Suspense } from 'react'
import { messageOf } from '../../../lib/core/error.ts'
import type { LoadedComponent, ViewProps } from './registry.ts'

interface Props extends ViewProps {
  component: LoadedComponent
  renderError(error: string): ReactNode
}

interface State {
  error?: string
  tried?: Props
}

/** Renders one custom component, or what went wrong with it. */
export class ComponentBoundary extends Component<Props, State> {
  override state: State = {}

  static getDerivedStateFromError(error: unknown): State {
    return { error: messageOf(error) }
  }

  /** New code or new events get a new chance: half-streamed data is a common cause of a throw. */
  static getDerivedStateFromProps(props: Props, { tried }: State): State | null {
    const isSame = props.component === tried?.component && props.events === tried.events
    return isSame ? null : { error: undefined, tried: props }
  }

  override componentDidCatch(error: unknown) {
    console.error(`Error in ${this.props.component.filename}:`, error)
  }

  override render() {
    const { component, renderError, ...props } = this.props
    if ('error' in component) return renderError(component.error)
    if (this.state.error !== undefined) return renderError(this.state.error)
    return (
      <Suspense>
        <component.View {...props} />
      </Suspense>
    )
  }
}
