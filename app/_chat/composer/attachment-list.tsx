import { CircleAlert, FileText, X } from 'lucide-react'
import { imageSource } from '../safe-url.ts'
import { formatBytes } from '../text/format.ts'
import { t } from '../text/text.ts'
import { IconButton } from '../widgets/icon-button.tsx'
import type { Attachment } from './attachment.ts'

interface AttachmentListProps {
  attachments: Attachment[]
  onRemove(attachment: Attachment): void
}

export function AttachmentList({ attachments, onRemove }: AttachmentListProps) {
  if (attachments.length === 0) return null
  return (
    <ul
      aria-label={t('Attachments')}
      className="grid max-h-52 grid-cols-[repeat(auto-fill,minmax(13rem,1fr))] gap-2 overflow-y-auto px-3 pt-3"
    >
      {attachments.map((attachment) => (
        <li
          key={attachment.key}
          className="flex items-center gap-2.5 rounded-xl border py-1.5 ps-2 pe-1"
        >
          <Thumbnail attachment={attachment} />
          <div className="min-w-0 flex-1 text-xs text-muted-foreground">
            <bdi className="own-line text-sm font-medium text-foreground">{attachment.name}</bdi>
            <Status attachment={attachment} />
          </div>
          <IconButton
            label={t('Remove {name}', { name: attachment.name })}
            icon={X}
            onClick={() => onRemove(attachment)}
          />
        </li>
      ))}
    </ul>
  )
}

function Thumbnail({ attachment: { upload, problem } }: { attachment: Attachment }) {
  const image = upload?.type.startsWith('image/') && imageSource(upload.url)
  if (image) return <img src={image} alt="" className="size-9 shrink-0 rounded-lg object-cover" />
  const Icon = problem ? CircleAlert : FileText
  const tone = problem ? 'bg-destructive/10 text-destructive' : 'bg-muted text-muted-foreground'
  return (
    <span className={`grid size-9 shrink-0 place-items-center rounded-lg ${tone}`}>
      <Icon className="size-4" aria-hidden />
    </span>
  )
}

function Status({ attachment: { name, progress, upload, problem } }: { attachment: Attachment }) {
  const reason = problem ?? upload?.warning?.message
  if (reason) {
    return (
      <p role="alert" className={problem ? 'text-destructive' : 'text-warning'}>
        {reason}
      </p>
    )
  }
  if (upload) return <p>{formatBytes(upload.size)}</p>
  if (progress === 1) return <p className="animate-pulse">{t('Reading…')}</p>
  return (
    <progress
      aria-label={t('Uploading {name}', { name })}
      value={progress}
      className="progress-bar w-full"
    />
  )
}
