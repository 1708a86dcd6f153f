import { type ReactElement, useLayoutEffect, useRef } from 'react'
import type { SourceNode } from '@/lib/protocol/parts.ts'
import { request } from '../api.ts'
import { Notice } from '../canvas/panel/notice.tsx'
import { LoadingLines } from '../editor/loading-lines.tsx'
import { decodeText } from './decode-text.ts'
import { findPassage, splitByRanges } from './find-passage.ts'
import { MissingPassage, PassageView } from './passage-view.tsx'
import { scrollToPassage } from './scroll-to-passage.ts'
import { useLoaded } from './use-loaded.ts'

const largestFile = 5 * 2 ** 20
/** Characters shown on each side of the passage. A browser lays out much more than this slowly. */
const context = 100_000

interface Excerpt {
  pieces: ReturnType<typeof splitByRanges>
  found: boolean
  whole: boolean
}

async function loadExcerpt(source: SourceNode, signal: AbortSignal): Promise<Excerpt> {
  // A compressed response states no length, so the range is what bounds the download.
  const response = await request(source.url, {
    signal,
    headers: { Range: `bytes=0-${largestFile}` },
  })
  const bytes = new Uint8Array(await response.arrayBuffer())
  if (bytes.length > largestFile) throw new Error('It is larger than 5 MB: download it instead.')
  const text = decodeText(bytes)
  const ranges = findPassage(text, source.text)
  const from = Math.max(0, (ranges[0]?.start ?? 0) - context)
  const shown = text.slice(from, (ranges.at(-1)?.end ?? 0) + context)
  return {
    pieces: splitByRanges(shown, from, ranges),
    found: ranges.length > 0,
    whole: shown.length === text.length,
  }
}

interface TextViewProps {
  source: SourceNode
  monospaced: boolean
}

export function TextView({ source, monospaced }: TextViewProps): ReactElement {
  const { value: excerpt, failure } = useLoaded(source, loadExcerpt)
  const scroller = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => scrollToPassage(scroller.current), [excerpt])

  if (failure) return <PassageView source={source} failure={failure} />
  if (!excerpt) return <LoadingLines label="Loading the source" />
  return (
    <>
      <div
        ref={scroller}
        role="document"
        aria-label={source.fileName}
        tabIndex={0}
        className="min-h-0 flex-1 overflow-y-auto -outline-offset-2"
      >
        <div
          className={`mx-auto max-w-3xl px-5 py-6 leading-relaxed wrap-anywhere whitespace-pre-wrap [unicode-bidi:plaintext] @lg:px-10 @lg:py-8 ${monospaced ? 'font-mono text-xs' : 'text-sm'}`}
        >
          {excerpt.pieces.map(({ text, marked }, index) =>
            marked ? (
              <mark
                key={index}
                className="rounded-xs bg-highlight box-decoration-clone py-0.5 text-foreground"
              >
                {text}
              </mark>
            ) : (
              text
            ),
          )}
        </div>
      </div>
      {!excerpt.found && <MissingPassage text={source.text} />}
      {!excerpt.whole && (
        <Notice message="This is part of a long file. Download it for the rest." />
      )}
    </>
  )
}
