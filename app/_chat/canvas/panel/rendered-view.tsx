import { type ReactElement, useMemo } from 'react'
import { useStickToBottom } from 'use-stick-to-bottom'
import { splitCitations, withoutPartialCitation } from '@/lib/protocol/citation.ts'
import { Markdown } from '../../markdown/markdown.tsx'
import { CitedSources } from '../../sources/cited-sources.tsx'
import { previewKind } from '../preview/preview-kind.ts'
import { Preview } from '../preview/preview.tsx'
import { useThrottled } from '../use-throttled.ts'
import type { Version } from '../versions.ts'
import { EmptyState } from './notice.tsx'

interface RenderedViewProps {
  version: Version
  text: string
}

/** A document as it reads, or code as it runs. */
export function RenderedView({ version, text }: RenderedViewProps): ReactElement {
  const { title, sources, writing } = version
  const kind = previewKind({ ...version, text })
  const shown = useThrottled(text, writing && kind !== undefined)

  if (text.trim() === '' && !writing) return <EmptyState title="This version is empty" />
  if (!kind) return <MarkdownDocument version={version} text={text} />
  const pieces = kind === 'document' ? splitCitations(shown) : []
  const markers = pieces.flatMap((piece) => (typeof piece === 'string' ? [] : piece.text))
  return (
    <CitedSources text={markers.join(' ')} sources={sources}>
      <Preview kind={kind} code={shown} title={title} writing={writing} />
    </CitedSources>
  )
}

function MarkdownDocument({ version, text }: RenderedViewProps): ReactElement {
  const { title, sources, writing } = version
  const { scrollRef, contentRef } = useStickToBottom({ initial: writing && 'instant' })
  const content = writing ? withoutPartialCitation(text) : text
  const body = useMemo(() => <Markdown content={content} sources={sources} />, [content, sources])
  return (
    <article
      ref={scrollRef}
      tabIndex={0}
      aria-label={title}
      aria-busy={writing}
      className="relative h-full overflow-y-auto -outline-offset-2"
    >
      <div
        ref={writing ? contentRef : undefined}
        className="mx-auto max-w-3xl px-5 py-6 @lg:px-10 @lg:py-8"
      >
        {body}
      </div>
    </article>
  )
}
