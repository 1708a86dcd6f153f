'use client'

import { memo, useId, useMemo } from 'react'
import ReactMarkdown from 'react-markdown'
import type { MarkdownProps } from '../../../lib/ui/chat-ui.ts'
import { cn } from '../../../lib/utils.ts'
import { CitedSources } from '../sources/cited-sources.tsx'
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
