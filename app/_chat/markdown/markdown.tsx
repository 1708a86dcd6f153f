'use client'

import { memo, useMemo } from 'react'
import ReactMarkdown, { type Options } from 'react-markdown'
import remarkCjkFriendly from 'remark-cjk-friendly/parseOnly'
import remarkGfm from 'remark-gfm'
import remarkMath from 'remark-math'
import { cn } from '../../../lib/utils.ts'
import { CitedSources } from '../sources/cited-sources.tsx'
import type { SourceReference } from '../sources/source-nodes.ts'
import { splitBlocks } from './blocks.ts'
import { remarkCitations } from './citations.ts'
import { elements } from './elements.tsx'

const plugins: Options['remarkPlugins'] = [
  [remarkGfm, { singleTilde: false }],
  [remarkMath, { singleDollarTextMath: false }],
  remarkCjkFriendly,
  remarkCitations,
]

/** The link and image elements check their own URLs. */
const keepUrl = (url: string): string => url

const Block = memo(function Block({ text }: { text: string }) {
  return (
    <ReactMarkdown remarkPlugins={plugins} components={elements} urlTransform={keepUrl}>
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
