import { CircleAlertIcon } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { cn } from '@/lib/utils.ts'

interface NoticeProps {
  message: ReactNode
  alert?: boolean
  /** Buttons. */
  children?: ReactNode
}

/** A bar along the bottom of the panel. */
export function Notice({ message, alert, children }: NoticeProps): ReactElement {
  return (
    <div className="flex min-h-12 shrink-0 flex-wrap items-center gap-x-3 gap-y-2 border-t bg-muted/50 px-4 py-2 text-sm">
      <p
        role={alert ? 'alert' : 'status'}
        className={cn('line-clamp-5 flex-1 basis-36 wrap-anywhere', alert && 'text-destructive')}
      >
        {message}
      </p>
      {children && <div className="ms-auto flex flex-wrap justify-end gap-2">{children}</div>}
    </div>
  )
}

interface EmptyStateProps {
  title: string
  detail?: ReactNode
  alert?: boolean
  children?: ReactNode
}

/** Fills the panel when there is nothing else to show. */
export function EmptyState({ title, detail, alert, children }: EmptyStateProps): ReactElement {
  return (
    <div className="flex h-full flex-col items-center justify-center gap-4 overflow-auto p-6">
      <div
        role={alert ? 'alert' : 'status'}
        className="w-full max-w-md space-y-1.5 text-center text-sm"
      >
        {alert && <CircleAlertIcon className="mx-auto mb-3 size-6 text-destructive" />}
        <p className="font-medium">{title}</p>
        {detail && <div className="wrap-anywhere text-muted-foreground">{detail}</div>}
      </div>
      {children && <div className="flex gap-2">{children}</div>}
    </div>
  )
}
