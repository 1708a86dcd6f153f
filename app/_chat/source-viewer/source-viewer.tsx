import { ArrowLeftIcon, FileTextIcon } from 'lucide-react'
import { type ReactElement, useMemo } from 'react'
import type { SourceNode } from '@/lib/protocol/parts.ts'
import { useCanvas } from '../canvas/canvas-context.ts'
import { PanelHeader } from '../canvas/panel/panel-header.tsx'
import {
  sourceLocation,
  sourceName,
  type SourceReference,
  toSourceNode,
} from '../sources/source-nodes.ts'
import { t } from '../text/text.ts'
import { IconButton } from '../widgets/icon-button.tsx'
import { lazyPart } from '../widgets/lazy-part.tsx'
import { Loading } from '../widgets/loading-lines.tsx'
import { CalculationView } from './calculation-view.tsx'
import { PassageView } from './passage-view.tsx'
import { sourceKind } from './source-kind.ts'
import { SourceLink } from './source-link.tsx'

const PdfView = lazyPart(() => import('./pdf/pdf-view.tsx'))
const TextView = lazyPart(() => import('./text-view.tsx'))

interface SourceViewerProps {
  source: SourceReference
  /** The title of the artifact that the source covers. */
  backTo?: string
}

/** A cited file, opened at the passage. */
export function SourceViewer({ source: reference, backTo }: SourceViewerProps): ReactElement {
  const { closeSource } = useCanvas()
  const source = useMemo(() => toSourceNode(reference), [reference])
  const back = backTo && (
    <IconButton
      label={t('Back to {title}', { title: backTo })}
      icon={ArrowLeftIcon}
      onClick={closeSource}
      className="rtl:-scale-x-100"
    />
  )

  return (
    <>
      <PanelHeader
        icon={<FileTextIcon className="size-4" />}
        back={back}
        title={sourceName(source)}
        subtitle={sourceLocation(source) || t('Cited source')}
      >
        {sourceKind(source) !== 'other' && <SourceLink source={source} compact />}
      </PanelHeader>
      <div className="flex min-h-0 flex-1 flex-col">
        <Loading label={t('Loading the source')}>
          <Content source={source} />
        </Loading>
      </div>
    </>
  )
}

function Content({ source }: { source: SourceNode }): ReactElement {
  const kind = sourceKind(source)
  if (kind === 'calculation') return <CalculationView source={source} />
  if (kind === 'other') return <PassageView source={source} />
  return kind === 'pdf' ? <PdfView source={source} /> : <TextView source={source} kind={kind} />
}
