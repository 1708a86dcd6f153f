import { ArrowLeftIcon, FileTextIcon } from 'lucide-react'
import dynamic from 'next/dynamic'
import { type ReactElement, useMemo } from 'react'
import { useCanvas } from '../canvas/canvas-context.ts'
import { PanelHeader } from '../canvas/panel/panel-header.tsx'
import { LoadingLines } from '../editor/loading-lines.tsx'
import {
  sourceLocation,
  sourceName,
  type SourceReference,
  toSourceNode,
} from '../sources/source-nodes.ts'
import { IconButton } from '../widgets/icon-button.tsx'
import { PassageView } from './passage-view.tsx'
import { sourceKind } from './source-kind.ts'
import { SourceLink } from './source-link.tsx'

const loading = (): ReactElement => <LoadingLines label="Loading the source" />
const PdfView = dynamic(() => import('./pdf/pdf-view.tsx').then((m) => m.PdfView), {
  ssr: false,
  loading,
})
const TextView = dynamic(() => import('./text-view.tsx').then((m) => m.TextView), {
  ssr: false,
  loading,
})

interface SourceViewerProps {
  source: SourceReference
  /** The title of the artifact that the source covers. */
  backTo?: string
}

/** A cited file, opened at the passage. */
export function SourceViewer({ source: reference, backTo }: SourceViewerProps): ReactElement {
  const { closeSource } = useCanvas()
  const source = useMemo(() => toSourceNode(reference), [reference])
  const kind = sourceKind(source)
  const leading = backTo ? (
    <IconButton label={`Back to ${backTo}`} icon={ArrowLeftIcon} onClick={closeSource} />
  ) : (
    <FileTextIcon className="size-4" />
  )

  return (
    <>
      <PanelHeader
        leading={leading}
        title={sourceName(source)}
        subtitle={sourceLocation(source) || 'Source'}
      >
        {kind !== 'other' && <SourceLink source={source} compact />}
      </PanelHeader>
      <div className="flex min-h-0 flex-1 flex-col">
        {kind === 'other' && <PassageView source={source} />}
        {kind === 'pdf' && <PdfView source={source} />}
        {(kind === 'prose' || kind === 'monospaced') && (
          <TextView source={source} monospaced={kind === 'monospaced'} />
        )}
      </div>
    </>
  )
}
