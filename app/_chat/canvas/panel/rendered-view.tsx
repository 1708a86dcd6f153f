import { type ReactElement, useMemo } from 'react'
import { useStickToBottom } from 'use-stick-to-bottom'
import type { Passage } from '@/lib/compiler/preview/selection.ts'
import { withoutPartialCitation } from '@/lib/protocol/citation.ts'
import { citingText } from '../../export/portable-text.ts'
import { Markdown } from '../../markdown/markdown.tsx'
import { CitedSources } from '../../sources/cited-sources.tsx'
import { t } from '../../text/text.ts'
import { previewKind } from '../preview/preview-kind.ts'
import { Preview } from '../preview/preview.tsx'
import { useSelectedPassage } from '../revising/use-selected-passage.ts'
import { useThrottled } from '../use-throttled.ts'
import type { Version } from '../versions.ts'
import { EmptyState } from './notice.tsx'

interface RenderedViewProps {
  version: Version
  text: string
  onSelect: (passage: Passage) => void
}

/** A document as it reads, or code as it runs. */
export function RenderedView({ version, text, onSelect }: RenderedViewProps): ReactElement {
  const { title, sources, writing } = version
  const kind = previewKind({ ...version, text })
  const shown = useThrottled(text, writing && kind !== undefined)

  if (text.trim() === '' && !writing) return <EmptyState title={t('This version is empty')} />
  if (!kind) return <MarkdownDocument version={version} text={text} onSelect={onSelect} />
  return (
    <CitedSources text={citingText({ ...version, text: shown })} sources={sources}>
      <Preview kind={kind} code={shown} title={title} writing={writing} onSelect={onSelect} />
    </CitedSources>
  )
}

function MarkdownDocument({ version, text, onSelect }: RenderedViewProps): ReactElement {
  const { title, sources, writing } = version
  const { scrollRef, contentRef } = useStickToBottom({ initial: writing && 'instant' })
  useSelectedPassage(scrollRef, onSelect)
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
