import { FileText } from 'lucide-react'
import { Popover } from 'radix-ui'
import type { RefObject } from 'react'
import type { SourceNode } from '../../../lib/protocol/parts.ts'
import { sourceLocation, sourceName } from './source-nodes.ts'

interface CitationPreviewProps {
  source: SourceNode
  anchor: RefObject<HTMLElement | null>
  onClose(): void
}

const keepFocus = (event: Event): void => event.preventDefault()

/** The heading that opens a passage is already shown as its location. */
function excerptOf(text: string): string {
  return text.slice(0, 600).replace(/^(?:#{1,6} .*\n+)+/, '')
}

export default function CitationPreview({ source, anchor, onClose }: CitationPreviewProps) {
  return (
    <Popover.Root open onOpenChange={onClose}>
      <Popover.Anchor virtualRef={anchor} />
      <Popover.Portal>
        <Popover.Content
          role="tooltip"
          side="top"
          sideOffset={8}
          collisionPadding={12}
          onOpenAutoFocus={keepFocus}
          onCloseAutoFocus={keepFocus}
          className="z-50 w-80 max-w-[calc(100vw-1.5rem)] animate-appear rounded-xl border bg-popover p-3.5 text-sm shadow-lg"
        >
          <p className="flex items-center gap-2 font-medium">
            <FileText className="size-4 shrink-0 text-muted-foreground" aria-hidden />
            <bdi className="truncate">{sourceName(source)}</bdi>
          </p>
          <p className="truncate ps-6 text-xs text-muted-foreground">{sourceLocation(source)}</p>
          <p
            dir="auto"
            className="mt-2 line-clamp-6 wrap-anywhere text-muted-foreground empty:hidden"
          >
            {excerptOf(source.text)}
          </p>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  )
}
