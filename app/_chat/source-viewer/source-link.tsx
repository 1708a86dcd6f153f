import { DownloadIcon, ExternalLinkIcon } from 'lucide-react'
import type { ReactElement } from 'react'
import { Button } from '@/components/ui/button.tsx'
import type { SourceNode } from '@/lib/protocol/parts.ts'
import { isOwnFile, linkTarget } from '../safe-url.ts'
import { t } from '../text/text.ts'

interface SourceLinkProps {
  source: SourceNode
  /** Only the icon. */
  compact?: boolean
}

/** Downloads a file of ours, or opens a source on the web. */
export function SourceLink({ source, compact }: SourceLinkProps): ReactElement | null {
  const href = linkTarget(source.url)
  if (!href) return null
  const { label, Icon, ...link } = isOwnFile(source.url)
    ? { label: t('Download the file'), Icon: DownloadIcon, download: source.fileName }
    : { label: t('Open the source'), Icon: ExternalLinkIcon, target: '_blank', rel: 'noreferrer' }

  return (
    <Button asChild variant={compact ? 'ghost' : 'outline'} size={compact ? 'icon-sm' : 'sm'}>
      <a href={href} title={compact ? label : href} {...link}>
        <Icon className="text-muted-foreground" />
        <span className={compact ? 'sr-only' : undefined}>{label}</span>
      </a>
    </Button>
  )
}
