import { type ReactElement, useState } from 'react'
import { Button } from '@/components/ui/button.tsx'
import type { FrameContent, FrameReport } from '@/lib/compiler/preview/messages.ts'
import type { Passage } from '@/lib/compiler/preview/selection.ts'
import { t } from '../../text/text.ts'
import { LoadingLines } from '../../widgets/loading-lines.tsx'
import { EmptyState, Notice } from '../panel/notice.tsx'
import { Frame } from './frame.tsx'
import type { PreviewKind } from './preview-kind.ts'
import { useFrameContent } from './use-frame-content.ts'

interface PreviewProps {
  kind: PreviewKind
  code: string
  title: string
  /** Unfinished code is expected to fail, so its errors are held back. */
  writing: boolean
  onSelect: (passage: Passage) => void
}

export function Preview(props: PreviewProps): ReactElement {
  const [attempt, setAttempt] = useState(0)
  return <RunningPreview key={attempt} {...props} onRestart={() => setAttempt(attempt + 1)} />
}

function RunningPreview(props: PreviewProps & { onRestart: () => void }): ReactElement {
  const { kind, code, title, writing, onSelect, onRestart } = props
  const { content, failure } = useFrameContent(kind, code)
  const [last, setLast] = useState<{ about: FrameContent; report: FrameReport }>()
  const report = last && last.about === content && !writing ? last.report : undefined

  if (failure && !writing) {
    const detail = (
      <pre
        dir="ltr"
        className="mt-3 rounded-lg bg-muted p-3 text-start text-xs whitespace-pre-wrap text-foreground"
      >
        {failure}
      </pre>
    )
    return (
      <EmptyState alert title={t('The preview could not be built')} detail={detail}>
        <Button size="sm" variant="outline" onClick={onRestart}>
          {t('Try again')}
        </Button>
      </EmptyState>
    )
  }
  if (!content) return <LoadingLines label={t('Building the preview')} />

  // A blocked request usually ends in an error, and the first of the two names the cause.
  const onReport = (next: FrameReport): void =>
    setLast((shown) => {
      const followsCause = next.type === 'error' && shown?.report.type === 'blocked'
      return followsCause && shown.about === content ? shown : { about: content, report: next }
    })

  return (
    <div className="flex h-full flex-col">
      <div className="relative min-h-0 flex-1">
        <Frame content={content} title={title} onReport={onReport} onSelect={onSelect} />
      </div>
      {report && (
        <ReportNotice report={report} onRestart={onRestart} onDismiss={() => setLast(undefined)} />
      )}
    </div>
  )
}

interface ReportNoticeProps {
  report: FrameReport
  onRestart: () => void
  onDismiss: () => void
}

function ReportNotice({
  report: { type, detail },
  onRestart,
  onDismiss,
}: ReportNoticeProps): ReactElement {
  const openable = type === 'link' && /^(https?:\/\/|mailto:)/i.test(detail)
  const messages: Partial<Record<FrameReport['type'], string>> = {
    error: t('The preview failed. {detail}', { detail }),
    blocked: t('Previews have no network access, so this was blocked: {detail}', { detail }),
    link: t('This link leads out of the preview: {detail}', { detail }),
  }
  return (
    <Notice
      alert={type === 'error'}
      message={messages[type] ?? t('The preview says: {detail}', { detail })}
    >
      <Button size="sm" variant="ghost" onClick={onDismiss}>
        {t('Dismiss')}
      </Button>
      {openable && (
        <Button size="sm" variant="outline" asChild>
          <a href={detail} target="_blank" rel="noreferrer">
            {t('Open in a new tab')}
          </a>
        </Button>
      )}
      {(type === 'error' || type === 'blocked') && (
        <Button size="sm" variant="outline" onClick={onRestart}>
          {t('Restart')}
        </Button>
      )}
    </Notice>
  )
}
