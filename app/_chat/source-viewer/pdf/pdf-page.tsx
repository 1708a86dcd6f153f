import type { PDFDocumentProxy } from 'pdfjs-dist'
import { type ReactElement, useEffect, useRef, useState } from 'react'
import { messageOf } from '@/lib/core/error.ts'
import { Notice } from '../../canvas/panel/notice.tsx'
import { t } from '../../text/text.ts'
import { LoadingLines } from '../../widgets/loading-lines.tsx'
import { scrollToPassage } from '../scroll-to-passage.ts'
import { drawPage } from './draw-page.ts'
import './sheet.css'

interface PdfPageProps {
  pdf: PDFDocumentProxy
  number: number
  /** 1 fits the width of the panel. */
  zoom: number
  passage: string
}

const margin = 16

export function PdfPage({ pdf, number, zoom, passage }: PdfPageProps): ReactElement {
  const scroller = useRef<HTMLDivElement>(null)
  const sheet = useRef<HTMLDivElement>(null)
  const [room, setRoom] = useState(0)
  const [drawn, setDrawn] = useState<{ number: number; failure?: string }>()

  useEffect(() => {
    const observer = new ResizeObserver(([entry]) =>
      setRoom(Math.floor(entry?.contentRect.width ?? 0)),
    )
    if (scroller.current) observer.observe(scroller.current)
    return () => observer.disconnect()
  }, [])

  useEffect(() => {
    const target = sheet.current
    if (!target || room === 0) return
    const stale = new AbortController()
    const { signal } = stale
    pdf
      .getPage(number)
      .then((page) =>
        drawPage(page, target, { width: (room - 2 * margin) * zoom, passage, signal }),
      )
      .then(
        () => setDrawn({ number }),
        (error: unknown) => signal.aborted || setDrawn({ number, failure: messageOf(error) }),
      )
    return () => stale.abort()
  }, [pdf, number, zoom, passage, room])

  useEffect(() => {
    scroller.current?.scrollTo({ top: 0 })
  }, [drawn?.number])
  useEffect(() => scrollToPassage(scroller.current), [drawn])

  return (
    <>
      <div
        ref={scroller}
        role="document"
        aria-label={t('Page {number}', { number })}
        aria-busy={drawn?.number !== number}
        tabIndex={0}
        className="min-h-0 flex-1 [scrollbar-gutter:stable] overflow-auto bg-muted -outline-offset-2"
      >
        {!drawn && <LoadingLines label={t('Loading the page')} />}
        <div
          className="w-fit"
          style={{ padding: margin }}
          hidden={!drawn || drawn.failure !== undefined}
        >
          <div ref={sheet} className="pdf-sheet bg-white shadow-sm" />
        </div>
      </div>
      {drawn?.failure && (
        <Notice
          alert
          message={t('This page cannot be shown. {reason}', { reason: drawn.failure })}
        />
      )}
    </>
  )
}
