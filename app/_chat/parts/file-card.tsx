import { Download, FileText } from 'lucide-react'
import { imageSource, linkTarget } from '../safe-url.ts'
import { t } from '../text/text.ts'
import { SafeImage } from './safe-image.tsx'

/** A file that was attached, or that a workflow made. */
export function FileCard({ file }: { file: Record<string, unknown> }) {
  const url = String(file.url ?? '')
  const name = String(file.filename ?? t('File'))
  const target = linkTarget(url)
  const link = { href: target, target: '_blank', rel: 'noopener noreferrer' }

  if (String(file.mediaType).startsWith('image/') && imageSource(url)) {
    return (
      <a {...link} className="block w-fit max-w-sm rounded-xl">
        <SafeImage url={url} alt={name} />
      </a>
    )
  }
  return (
    <a
      {...link}
      download={name}
      className="flex w-full max-w-sm items-center gap-3 rounded-xl border bg-card p-2.5 transition-colors hover:bg-accent/60"
    >
      <span className="grid size-10 shrink-0 place-items-center rounded-lg bg-muted text-muted-foreground">
        <FileText className="size-4.5" aria-hidden />
      </span>
      <span className="min-w-0 flex-1">
        <bdi className="block truncate text-sm font-medium">{name}</bdi>
        <span className="block text-xs text-muted-foreground">
          {/\.(\w{1,8})$/.exec(name)?.[1]?.toUpperCase() ?? t('File')}
        </span>
      </span>
      {target && <Download className="mx-1.5 size-4 shrink-0 text-muted-foreground" aria-hidden />}
    </a>
  )
}
