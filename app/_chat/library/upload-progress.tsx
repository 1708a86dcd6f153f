import { CircleAlert, CircleCheck, LoaderCircle, X } from 'lucide-react'
import { useEffect } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { plural, t } from '../text/text.ts'
import { IconButton } from '../widgets/icon-button.tsx'
import { isUnfinished, type Upload, type UploadQueue } from './upload-queue.ts'

/** It floats, since files can be dropped on a folder far down the page. */
export function UploadProgress({ queue, uploads }: { queue: UploadQueue; uploads: Upload[] }) {
  const failed = uploads.filter(({ state }) => state === 'failed')
  const done = uploads.filter(({ state }) => state === 'done').length
  const isBusy = uploads.some(isUnfinished)
  useLeaveWarning(isBusy)
  if (uploads.length === 0) return null

  return (
    <section
      aria-label={t('Uploads')}
      className="fixed inset-x-4 bottom-4 z-30 ms-auto mb-0 max-w-md animate-appear space-y-2 rounded-xl border bg-popover px-4 py-3 text-sm shadow-lg"
    >
      <div className="flex items-center gap-2.5 [&>svg]:size-4 [&>svg]:shrink-0">
        {isBusy ? (
          <LoaderCircle className="animate-spin" aria-hidden />
        ) : failed.length > 0 ? (
          <CircleAlert className="text-destructive" aria-hidden />
        ) : (
          <CircleCheck className="text-success" aria-hidden />
        )}
        <p role="status" className="flex-1 font-medium tabular-nums">
          {done === uploads.length
            ? plural(done, '{count} file uploaded', '{count} files uploaded')
            : plural(
                uploads.length,
                '{done} of {count} file uploaded',
                '{done} of {count} files uploaded',
                { done },
              )}
        </p>
        {!isBusy && failed.some(({ isTaken }) => !isTaken) && (
          <Button size="sm" variant="outline" onClick={() => queue.retry()}>
            {t('Try again')}
          </Button>
        )}
        <IconButton
          label={isBusy ? t('Cancel the uploads') : t('Dismiss')}
          icon={X}
          onClick={() => (isBusy ? queue.cancel() : queue.clear())}
        />
      </div>
      {isBusy && (
        <progress
          aria-label={t('Uploads')}
          value={sum(uploads, (each) => (isUnfinished(each) ? each.sentBytes : each.file.size))}
          max={sum(uploads, ({ file }) => file.size) || 1}
          className="block progress-bar w-full"
        />
      )}
      {failed.length > 0 && (
        <ul tabIndex={0} className="max-h-48 space-y-2 overflow-y-auto wrap-anywhere">
          {failed.map(({ path, file, problem, isTaken }) => (
            <li key={path} className="flex items-center justify-between gap-3">
              <div>
                <bdi className="font-medium">{path}</bdi>
                <p className="text-destructive">
                  <bdi>{problem}</bdi>
                </p>
              </div>
              {isTaken && (
                <Button
                  size="sm"
                  variant="outline"
                  onClick={() => queue.add([{ path, file, mayReplace: true }])}
                >
                  {t('Replace')}
                </Button>
              )}
            </li>
          ))}
        </ul>
      )}
    </section>
  )
}

function sum(uploads: Upload[], bytesOf: (upload: Upload) => number): number {
  return uploads.reduce((total, upload) => total + bytesOf(upload), 0)
}

function useLeaveWarning(isOn: boolean): void {
  useEffect(() => {
    if (!isOn) return
    const warn = (event: Event) => event.preventDefault()
    addEventListener('beforeunload', warn)
    return () => removeEventListener('beforeunload', warn)
  }, [isOn])
}
