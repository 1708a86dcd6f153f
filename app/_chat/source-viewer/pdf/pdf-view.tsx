import { ChevronLeftIcon, ChevronRightIcon, ZoomInIcon, ZoomOutIcon } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { Button } from '@/components/ui/button.tsx'
import type { SourceNode } from '@/lib/protocol/parts.ts'
import { StepButton } from '../../canvas/panel/step-button.tsx'
import { t } from '../../text/text.ts'
import { LoadingLines } from '../../widgets/loading-lines.tsx'
import { MissingPassage, PassageView } from '../passage-view.tsx'
import { useLoaded } from '../use-loaded.ts'
import { type OpenPdf, openPdf } from './open-pdf.ts'
import { PdfPage } from './pdf-page.tsx'

const zoomStep = 0.5
const largestZoom = 4

export default function PdfView({ source }: { source: SourceNode }): ReactElement {
  const { value, failure } = useLoaded(source, openPdf)
  if (failure) return <PassageView source={source} failure={failure} />
  if (!value) return <LoadingLines label={t('Loading the source')} />
  return <Pages {...value} passage={source.text} />
}

function Pages({ pdf, citedPage, found, passage }: OpenPdf & { passage: string }): ReactElement {
  const [number, setNumber] = useState(citedPage)
  const [zoom, setZoom] = useState(1)
  return (
    <>
      <div className="flex h-12 shrink-0 items-center gap-0.5 border-b px-3">
        <StepButton
          label={t('Previous page')}
          icon={ChevronLeftIcon}
          possible={number > 1}
          onStep={() => setNumber(number - 1)}
        />
        <span
          aria-live="polite"
          className="text-xs whitespace-nowrap text-muted-foreground tabular-nums"
        >
          {t('Page {number} of {count}', { number, count: pdf.numPages })}
        </span>
        <StepButton
          label={t('Next page')}
          icon={ChevronRightIcon}
          possible={number < pdf.numPages}
          onStep={() => setNumber(number + 1)}
        />
        <Button
          variant="ghost"
          size="xs"
          aria-disabled={number === citedPage}
          className="ms-auto aria-disabled:pointer-events-none aria-disabled:opacity-40"
          onClick={() => setNumber(citedPage)}
        >
          {t('Cited page')}
        </Button>
        <StepButton
          label={t('Zoom out')}
          icon={ZoomOutIcon}
          possible={zoom > 1}
          onStep={() => setZoom(zoom - zoomStep)}
        />
        <StepButton
          label={t('Zoom in')}
          icon={ZoomInIcon}
          possible={zoom < largestZoom}
          onStep={() => setZoom(zoom + zoomStep)}
        />
      </div>
      <PdfPage
        pdf={pdf}
        number={number}
        zoom={zoom}
        passage={number === citedPage ? passage : ''}
      />
      {!found && <MissingPassage text={passage} />}
    </>
  )
}
