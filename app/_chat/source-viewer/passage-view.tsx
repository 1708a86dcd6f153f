import type { ReactElement } from 'react'
import type { SourceNode } from '@/lib/protocol/parts.ts'
import { Notice } from '../canvas/panel/notice.tsx'
import { t } from '../text/text.ts'
import { SourceLink } from './source-link.tsx'

interface PassageViewProps {
  source: SourceNode
  /** Why the file itself is not shown. */
  failure?: string
}

/** The passage on its own, for a file that the panel cannot show. */
export function PassageView({ source, failure }: PassageViewProps): ReactElement {
  return (
    <>
      <div
        role="group"
        aria-label={t('Cited passage')}
        tabIndex={0}
        className="min-h-0 flex-1 overflow-y-auto -outline-offset-2"
      >
        <div className="mx-auto max-w-3xl space-y-5 px-5 py-6 @lg:px-10 @lg:py-8">
          <Passage text={source.text} />
          {!failure && <SourceLink source={source} />}
        </div>
      </div>
      {failure && <Notice alert message={failure} />}
    </>
  )
}

function Passage({ text }: { text: string }): ReactElement {
  if (!text)
    return (
      <p className="text-sm text-muted-foreground">{t('This source came without a passage.')}</p>
    )
  return (
    <blockquote
      dir="auto"
      className="border-s-2 border-primary ps-4 text-sm leading-relaxed wrap-anywhere whitespace-pre-wrap"
    >
      {text}
    </blockquote>
  )
}

/** Shown under a file in which the passage could not be found. */
export function MissingPassage({ text }: { text: string }): ReactElement | null {
  if (!text) return null
  return (
    <div
      role="status"
      tabIndex={0}
      className="max-h-48 shrink-0 space-y-3 overflow-y-auto border-t bg-muted/50 p-4 -outline-offset-2"
    >
      <p className="text-sm text-muted-foreground">
        {t('The cited passage was not found here. The file may have changed. It read:')}
      </p>
      <Passage text={text} />
    </div>
  )
}
