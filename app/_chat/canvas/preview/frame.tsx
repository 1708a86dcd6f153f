import { type ReactElement, useEffect, useEffectEvent, useMemo, useRef, useState } from 'react'
import type { FrameContent, FrameReport } from '@/lib/compiler/preview/messages.ts'
import { type Passage, passageFrom } from '@/lib/compiler/preview/selection.ts'
import { withBasePath } from '../../api.ts'
import { useCitedSources } from '../../sources/cited-sources.tsx'
import { citationLabel } from '../../sources/source-nodes.ts'
import { t } from '../../text/text.ts'
import { LoadingLines } from '../../widgets/loading-lines.tsx'
import { useCanvas } from '../canvas-context.ts'

interface FrameProps {
  content: FrameContent
  title: string
  onReport: (report: FrameReport) => void
  onSelect: (passage: Passage) => void
}

/** How long after loading the frame may stay silent before it counts as refused. */
const patienceMs = 10_000

/** The sandbox. It has no origin, so all that passes in or out is a message. */
export function Frame({ content, title, onReport, onSelect }: FrameProps): ReactElement {
  const frame = useRef<HTMLIFrameElement>(null)
  const [stage, setStage] = useState<'loading' | 'loaded' | 'ready'>('loading')
  const { openSource } = useCanvas()
  const cited = useCitedSources()
  const listed = JSON.stringify(
    cited.map((source, index) => [
      source.id,
      citationLabel(source, index + 1),
      source.text.slice(0, 300),
    ]),
  )

  const receive = useEffectEvent((report: FrameReport) => {
    const source = report.type === 'citation' && cited.find(({ id }) => id === report.detail)
    if (source) openSource(source)
    else if (report.type === 'ready') setStage('ready')
    else if (report.type === 'selection') onSelect(passageFrom(report.detail))
    else onReport(report)
  })

  useEffect(() => {
    function onMessage({ source, data }: MessageEvent<FrameReport>): void {
      if (source === frame.current?.contentWindow) receive(data)
    }
    addEventListener('message', onMessage)
    return () => removeEventListener('message', onMessage)
  }, [])

  // The list is a new array for every delta, and each message starts the preview again.
  const message = useMemo<FrameContent>(
    () => ({ ...content, citations: JSON.parse(listed) as FrameContent['citations'] }),
    [content, listed],
  )
  useEffect(() => {
    if (stage === 'ready') frame.current?.contentWindow?.postMessage(message, '*')
  }, [stage, message])

  useEffect(() => {
    if (stage !== 'loaded') return
    const detail = t('The server did not send the preview frame.')
    const timer = setTimeout(() => receive({ type: 'error', detail }), patienceMs)
    return () => clearTimeout(timer)
  }, [stage])

  return (
    <>
      {stage !== 'ready' && <LoadingLines label={t('Loading the preview')} />}
      <iframe
        ref={frame}
        title={t('Preview of {title}', { title })}
        src={withBasePath('/api/preview')}
        sandbox="allow-scripts allow-forms"
        referrerPolicy="no-referrer"
        onLoad={() => setStage((last) => (last === 'loading' ? 'loaded' : last))}
        className={`absolute inset-0 size-full bg-white scheme-light ${stage === 'ready' ? '' : 'invisible'}`}
      />
    </>
  )
}
