import { ImageIcon, ImageOff } from 'lucide-react'
import { useState } from 'react'
import { imageSource, linkTarget } from '../safe-url.ts'
import { t } from '../text/text.ts'

const chip = 'inline-flex max-w-full items-center gap-2 rounded-lg border px-2.5 py-1 text-sm'

/** A remote image becomes a link, since fetching it would tell its host what the URL holds. */
export function SafeImage({ url, alt }: { url: string; alt?: string }) {
  const [brokenSource, setBrokenSource] = useState<string>()
  const source = imageSource(url)
  if (source && source !== brokenSource) {
    return (
      <img
        src={source}
        alt={alt ?? ''}
        loading="lazy"
        onError={() => setBrokenSource(source)}
        className="max-h-96 max-w-full rounded-xl border"
      />
    )
  }
  const target = source ? undefined : linkTarget(url)
  if (!target?.startsWith('http')) {
    return (
      <span className={`${chip} text-muted-foreground`}>
        <ImageOff className="size-4 shrink-0" aria-hidden />
        <span className="truncate">{t('{name} (not available)', { name: alt || t('Image') })}</span>
      </span>
    )
  }
  return (
    <a
      href={target}
      target="_blank"
      rel="noopener noreferrer"
      className={`${chip} text-foreground no-underline hover:bg-muted`}
    >
      <ImageIcon className="size-4 shrink-0 text-muted-foreground" aria-hidden />
      <span className="truncate">{alt || t('Image')}</span>
      <span className="truncate text-muted-foreground">
        {t('on {host}', { host: new URL(target).host })}
      </span>
    </a>
  )
}
