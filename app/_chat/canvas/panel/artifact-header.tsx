import { CheckIcon, DownloadIcon, ListIcon } from 'lucide-react'
import type { ReactElement } from 'react'
import {
  DropdownMenu,
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuTrigger,
} from '@/components/ui/dropdown-menu.tsx'
import { CopyButton } from '../../widgets/copy-button.tsx'
import { IconButton } from '../../widgets/icon-button.tsx'
import { ArtifactIcon, describeVersion } from '../artifact-icon.tsx'
import { useCanvas, useCanvasContent } from '../canvas-context.ts'
import type { Version } from '../versions.ts'
import { download, fileNameOf } from './download.ts'
import { PanelHeader } from './panel-header.tsx'

interface ArtifactHeaderProps {
  version: Version
  /** What is on screen, with any unsaved changes. */
  text: string
}

export function ArtifactHeader({ version, text }: ArtifactHeaderProps): ReactElement {
  return (
    <PanelHeader
      leading={<ArtifactIcon version={version} />}
      title={version.title}
      subtitle={describeVersion({ ...version, number: 1 })}
    >
      <ArtifactMenu current={version} />
      <CopyButton label="Copy" text={() => text} />
      <IconButton
        icon={DownloadIcon}
        label="Download"
        onClick={() => download(fileNameOf(version), text)}
      />
    </PanelHeader>
  )
}

function ArtifactMenu({ current }: { current: Version }): ReactElement | null {
  const { select, focus } = useCanvas()
  const { versions } = useCanvasContent()
  const newest = [...new Map(versions.map((version) => [version.key, version])).values()]
  if (newest.length < 2) return null

  return (
    <DropdownMenu modal={false}>
      <DropdownMenuTrigger asChild>
        <IconButton icon={ListIcon} label="All artifacts" />
      </DropdownMenuTrigger>
      <DropdownMenuContent align="end" className="w-64">
        {newest.map((version) => (
          <DropdownMenuItem
            key={version.key}
            onSelect={() => {
              select(version)
              focus()
            }}
          >
            <ArtifactIcon version={version} />
            <bdi className="flex-1 truncate">{version.title}</bdi>
            {version.key === current.key && <CheckIcon aria-label="Open now" />}
          </DropdownMenuItem>
        ))}
      </DropdownMenuContent>
    </DropdownMenu>
  )
}
