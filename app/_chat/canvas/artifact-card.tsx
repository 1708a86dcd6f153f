'use client'

import { PanelRightOpenIcon } from 'lucide-react'
import type { ReactElement } from 'react'
import { ArtifactIcon, describeVersion } from './artifact-icon.tsx'
import { useCanvas, useCanvasContent } from './canvas-context.ts'
import { type Part, versionId } from './versions.ts'

interface ArtifactCardProps {
  messageId: string
  part: Part
}

/** Stands for one version of an artifact in the conversation, and opens it. */
export function ArtifactCard({ messageId, part }: ArtifactCardProps): ReactElement | null {
  const { select, focus } = useCanvas()
  const { versions, selected, source } = useCanvasContent()
  const id = typeof part.id === 'string' ? versionId(messageId, part.id) : undefined
  const version = versions.find((each) => each.id === id || each.part === part)
  // An edit that is filed under two messages shows under the later one.
  if (version?.messageId !== messageId) return null

  return (
    <button
      type="button"
      data-version={version.id}
      aria-current={!source && version.id === selected?.id}
      onClick={() => {
        select(version)
        focus()
      }}
      className="group flex w-full max-w-sm cursor-pointer items-center gap-3 rounded-xl border bg-card p-2.5 text-start text-card-foreground transition-colors outline-none hover:bg-accent/60 focus-visible:ring-2 focus-visible:ring-ring aria-[current=true]:border-primary/60"
    >
      <span className="flex size-10 shrink-0 items-center justify-center rounded-lg bg-muted text-muted-foreground group-aria-[current=true]:bg-primary/10 group-aria-[current=true]:text-primary">
        <ArtifactIcon version={version} />
      </span>
      <span className="min-w-0 flex-1">
        <span className="block text-sm font-medium">
          <bdi className="own-line">{version.title}</bdi>
        </span>
        <span className="block truncate text-xs text-muted-foreground">
          {describeVersion(version)}
        </span>
      </span>
      <PanelRightOpenIcon className="me-1.5 size-4 shrink-0 text-muted-foreground" />
    </button>
  )
}
