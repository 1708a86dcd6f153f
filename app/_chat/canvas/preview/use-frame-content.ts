import { useEffect, useState } from 'react'
import type { CompiledPreview, FrameContent } from '@/lib/compiler/preview/messages.ts'
import { messageOf } from '@/lib/core/error.ts'
import { requestJson } from '../../api.ts'
import type { PreviewKind } from './preview-kind.ts'

export interface Built {
  content?: FrameContent
  failure?: string
}

/** Models load Tailwind from a CDN, which the frame cannot reach. The server makes its sheet. */
const tailwindTag = /<(?:script|link)\b[^<>]*tailwindcss[^<>]*>(?:\s*<\/script>)?/gi

async function build(kind: PreviewKind, code: string, signal: AbortSignal): Promise<FrameContent> {
  const compile = (language: 'react' | 'html'): Promise<CompiledPreview> =>
    requestJson('/api/preview', { method: 'POST', json: { language, code }, signal })

  if (kind === 'react') return { html: '<div id="root"></div>', ...(await compile('react')) }
  const html = code.replace(tailwindTag, '')
  if (html !== code) return { html, ...(await compile('html')) }
  return { html, prose: kind === 'document' && !/<style/i.test(html) }
}

/** What the frame should show. The last result stays until the next is ready. */
export function useFrameContent(kind: PreviewKind, code: string): Built {
  const [built, setBuilt] = useState<Built>({})
  useEffect(() => {
    const stale = new AbortController()
    void build(kind, code, stale.signal)
      .then(
        (content): Built => ({ content }),
        (error: unknown): Built => ({ failure: messageOf(error) }),
      )
      .then((result) => stale.signal.aborted || setBuilt(result))
    return () => stale.abort()
  }, [kind, code])
  return built
}
