'use client'

import { memo, useId, useMemo } from 'react'
import ReactMarkdown from 'react-markdown'
import { cn } from '../../../lib/utils.ts'
import { CitedSources } from '../sources/cited-sources.tsx'
import type { SourceReference } from '../sources/source-nodes.ts'
import { splitBlocks } from './blocks.ts'
import { elements } from './elements.tsx'
import { parserOptions } from './parser-options.ts'

const Block = memo(function Block({ text }: { text: string }) {
  return (
    <ReactMarkdown {...parserOptions(useId())} components={elements}>
      {text}
    </ReactMarkdown>
  )
})

export interface MarkdownProps {
  content: string
  /** What `[citation:id]` may refer to, besides the sources of the chat. */
  sources?: SourceReference[]
  className?: string
}

/** Markdown whose citations are numbered by the `CitedSources` around it. */
export function MarkdownBlocks({ content, className }: Omit<MarkdownProps, 'sources'>) {
  const blocks = useMemo(() => splitBlocks(content), [content])
  return (
    <div className={cn('markdown', className)}>
      {blocks.map((text, index) => (
        <Block key={index} text={text} />
      ))}
    </div>
  )
}

/** Renders untrusted Markdown. HTML in it stays text, and nothing remote is fetched. */
export function Markdown({ content, sources, className }: MarkdownProps) {
  return (
    <CitedSources text={content} sources={sources}>
      <MarkdownBlocks content={content} className={className} />
    </CitedSources>
  )
}
