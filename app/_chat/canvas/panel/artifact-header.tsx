import { CheckIcon, ListIcon } from 'lucide-react'
import type { ReactElement } from 'react'
import {
  DropdownMenu,
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuTrigger,
} from '@/components/ui/dropdown-menu.tsx'
import { ExportButtons } from '../../export/export-buttons.tsx'
import { t } from '../../text/text.ts'
import { IconButton } from '../../widgets/icon-button.tsx'
import { ArtifactIcon, describeVersion } from '../artifact-icon.tsx'
import { useCanvas, useCanvasContent } from '../canvas-context.ts'
import type { Version } from '../versions.ts'
import { PanelHeader } from './panel-header.tsx'

interface ArtifactHeaderProps {
  version: Version
  /** What is on screen, with any unsaved changes. */
  text: string
}

export function ArtifactHeader({ version, text }: ArtifactHeaderProps): ReactElement {
  return (
    <PanelHeader
      icon={<ArtifactIcon version={version} />}
      title={version.title}
      subtitle={describeVersion({ ...version, number: 1 })}
    >
      <ArtifactMenu current={version} />
      <ExportButtons artifact={{ ...version, text }} />
    </PanelHeader>
  )
}

function ArtifactMenu({ current }: { current: Version }): ReactElement | null {
  const { select, focus } = useCanvas()
  const { versions } = useCanvasContent()
  const newest = new Map<string, Version>()
  for (const version of versions) {
    if (!version.unfinished || !newest.has(version.key)) newest.set(version.key, version)
  }
  if (newest.size < 2) return null

  return (
    <DropdownMenu modal={false}>
      <DropdownMenuTrigger asChild>
        <IconButton icon={ListIcon} label={t('All artifacts')} />
      </DropdownMenuTrigger>
      <DropdownMenuContent align="end" className="canvas-menu w-64">
        {[...newest.values()].map((version) => (
          <DropdownMenuItem
            key={version.key}
            onSelect={() => {
              select(version)
              focus()
            }}
          >
            <ArtifactIcon version={version} />
            <bdi className="flex-1 truncate">{version.title}</bdi>
            {version.key === current.key && <CheckIcon aria-label={t('Open now')} />}
          </DropdownMenuItem>
        ))}
      </DropdownMenuContent>
    </DropdownMenu>
  )
}
