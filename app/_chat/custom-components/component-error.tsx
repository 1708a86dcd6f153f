import { TriangleAlert } from 'lucide-react'
import { t } from '../text/text.ts'

export function ComponentError({ filename, error }: { filename: string; error: string }) {
  return (
    <div
      role="alert"
      className="flex gap-3 rounded-xl border border-destructive/30 px-4 py-3 text-sm"
    >
      <TriangleAlert className="mt-0.5 size-4 shrink-0 text-destructive" />
      <div className="min-w-0 wrap-anywhere">
        <p className="font-medium">{t('Error in {filename}', { filename })}</p>
        <pre className="mt-1 max-h-40 overflow-y-auto text-xs whitespace-pre-wrap text-muted-foreground">
          {error}
        </pre>
      </div>
    </div>
  )
}
