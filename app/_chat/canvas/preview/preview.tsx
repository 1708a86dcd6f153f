import { type ReactElement, useState } from 'react'
import { Button } from '@/components/ui/button.tsx'
import type { FrameContent, FrameReport } from '@/lib/compiler/preview/messages.ts'
import { LoadingLines } from '../../editor/loading-lines.tsx'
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
}

export function Preview(props: PreviewProps): ReactElement {
  const [attempt, setAttempt] = useState(0)
  return <RunningPreview key={attempt} {...props} onRestart={() => setAttempt(attempt + 1)} />
}

function RunningPreview(props: PreviewProps & { onRestart: () => void }): ReactElement {
  const { kind, code, title, writing, onRestart } = props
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
      <EmptyState alert title="The preview could not be built" detail={detail}>
        <Button size="sm" variant="outline" onClick={onRestart}>
          Try again
        </Button>
      </EmptyState>
    )
  }
  if (!content) return <LoadingLines label="Building the preview" />

  // A blocked request usually ends in an error, and the first of the two names the cause.
  const onReport = (next: FrameReport): void =>
    setLast((shown) => {
      const followsCause = next.type === 'error' && shown?.report.type === 'blocked'
      return followsCause && shown.about === content ? shown : { about: content, report: next }
    })

  return (
    <div className="flex h-full flex-col">
      <div className="relative min-h-0 flex-1">
        <Frame content={content} title={title} onReport={onReport} />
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
    error: `The preview failed. ${detail}`,
    blocked: `Previews have no network access, so this was blocked: ${detail}`,
    link: `This link leads out of the preview: ${detail}`,
  }
  return (
    <Notice alert={type === 'error'} message={messages[type] ?? `The preview says: ${detail}`}>
      <Button size="sm" variant="ghost" onClick={onDismiss}>
        Dismiss
      </Button>
      {openable && (
        <Button size="sm" variant="outline" asChild>
          <a href={detail} target="_blank" rel="noreferrer">
            Open in a new tab
          </a>
        </Button>
      )}
      {(type === 'error' || type === 'blocked') && (
        <Button size="sm" variant="outline" onClick={onRestart}>
          Restart
        </Button>
      )}
    </Notice>
  )
}
