import { Component, type ReactNode } from 'react'
import { Button } from '@/components/ui/button.tsx'
import { messageOf } from '@/lib/core/error.ts'
import { EmptyState } from './notice.tsx'

interface Props {
  children: ReactNode
  onClose: () => void
}

/** Keeps a failure, such as an editor that could not be downloaded, away from the conversation. */
export class PanelBoundary extends Component<Props, { failure?: string }> {
  override state: { failure?: string } = {}

  static getDerivedStateFromError(error: unknown): { failure: string } {
    return { failure: messageOf(error) }
  }

  override render(): ReactNode {
    if (this.state.failure === undefined) return this.props.children
    return (
      <EmptyState alert title="This could not be shown" detail={this.state.failure}>
        <Button size="sm" variant="outline" onClick={this.props.onClose}>
          Close
        </Button>
        <Button size="sm" onClick={() => location.reload()}>
          Reload the page
        </Button>
      </EmptyState>
    )
  }
}
