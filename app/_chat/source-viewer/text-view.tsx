import { type ReactElement, useLayoutEffect, useRef } from 'react'
import type { SourceNode } from '@/lib/protocol/parts.ts'
import type { FileText } from '@/lib/protocol/file-text.ts'
import { cn } from '@/lib/utils.ts'
import { request, requestJson } from '../api.ts'
import { Notice } from '../canvas/panel/notice.tsx'
import { t } from '../text/text.ts'
import { LoadingLines } from '../widgets/loading-lines.tsx'
import { decodeText } from './decode-text.ts'
import { type Excerpt, excerptOf } from './excerpt.ts'
import { MissingPassage, PassageView } from './passage-view.tsx'
import { scrollToPassage } from './scroll-to-passage.ts'
import { marked, SectionView } from './section-view.tsx'
import { useLoaded } from './use-loaded.ts'

const largestFile = 5 * 2 ** 20
/** Characters shown on each side of the passage. A browser lays out much more than this slowly. */
const context = { plain: 100_000, withTables: 40_000 }

type Loaded = Excerpt & { problems?: string[] }

async function loadPlain(source: SourceNode, signal: AbortSignal): Promise<Loaded> {
  // A compressed response states no length, so the range is what bounds the download.
  const response = await request(source.url, {
    signal,
    headers: { Range: `bytes=0-${largestFile}` },
  })
  const bytes = new Uint8Array(await response.arrayBuffer())
  if (bytes.length > largestFile) throw new Error(t('It is larger than 5 MB: download it instead.'))
  return excerptOf([{ text: decodeText(bytes), metadata: {} }], source, context.plain)
}

async function loadRead(source: SourceNode, signal: AbortSignal): Promise<Loaded> {
  const url = `${source.url.replace(/[?#].*/, '')}?as=text`
  const { sections, problems } = await requestJson<FileText>(url, { signal })
  if (sections.length === 0) throw new Error(problems.join(' '))
  return { ...excerptOf(sections, source, context.withTables), problems }
}

interface TextViewProps {
  source: SourceNode
  kind: 'prose' | 'monospaced' | 'read'
}

export default function TextView({ source, kind }: TextViewProps): ReactElement {
  const { value: excerpt, failure } = useLoaded(source, kind === 'read' ? loadRead : loadPlain)
  const scroller = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => scrollToPassage(scroller.current), [excerpt])

  if (failure) return <PassageView source={source} failure={failure} />
  if (!excerpt) return <LoadingLines label={t('Loading the source')} />
  const { sections, found, whole, problems = [] } = excerpt
  return (
    <>
      <div
        ref={scroller}
        role="document"
        aria-label={source.fileName}
        tabIndex={0}
        className="min-h-0 flex-1 overflow-auto -outline-offset-2"
      >
        <div
          className={cn(
            'mx-auto max-w-3xl space-y-6 px-5 py-6 wrap-anywhere whitespace-pre-wrap [unicode-bidi:plaintext] @lg:px-10 @lg:py-8',
            kind === 'monospaced' ? 'font-mono text-xs/relaxed' : 'text-sm/relaxed',
          )}
        >
          {sections.map((section, index) => (
            <div key={index} className="[unicode-bidi:plaintext]">
              {kind === 'read' ? <SectionView section={section} /> : marked(section, section)}
            </div>
          ))}
        </div>
      </div>
      {!found && <MissingPassage text={source.text} />}
      {!whole && <Notice message={t('This is part of a long file. Download it for the rest.')} />}
      {problems.length > 0 && <Notice message={problems.join(' ')} />}
    </>
  )
}
