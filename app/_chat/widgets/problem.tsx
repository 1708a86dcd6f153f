import { CircleAlert } from 'lucide-react'
import type { ReactNode } from 'react'

/** What went wrong, with room beside it for what to do about it. */
export function Problem({ text, children }: { text: string; children?: ReactNode }) {
  return (
    <div className="flex min-h-11 items-center gap-2.5 rounded-xl border border-destructive/25 bg-destructive/5 py-1.5 ps-3.5 pe-1.5 text-start text-sm">
      <CircleAlert className="size-4 shrink-0 text-destructive" aria-hidden />
      <p role="alert" className="min-w-0 flex-1 py-1 pe-2 wrap-anywhere whitespace-pre-line">
        {text}
      </p>
      {children}
    </div>
  )
}
