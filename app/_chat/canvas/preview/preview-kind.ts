import { type Artifact, extensionOf } from '../artifact.ts'

export type PreviewKind = 'document' | 'html' | 'react'

const scripts = new Set(['javascript', 'js', 'typescript', 'ts', 'jsx', 'tsx', 'react'])
const jsxTag = /(?:[(?:&]|=>|return)\s*<(?:[a-z][\w.-]*[\s/>]|>)/i
const closingTag = /<\/[\w.-]*>|\/>/

/** How an artifact runs in the frame, if it can. */
export function previewKind(
  artifact: Pick<Artifact, 'kind' | 'title' | 'language' | 'text'>,
): PreviewKind | undefined {
  const { kind, title, language, text } = artifact
  if (kind === 'document') return language === 'html' ? 'document' : undefined
  if (kind !== 'code') return undefined

  const names = [language, extensionOf(title)]
  if (names.some((name) => ['html', 'htm', 'svg'].includes(name))) return 'html'
  if (names.some((name) => ['jsx', 'tsx', 'react'].includes(name))) return 'react'
  return scripts.has(language) && jsxTag.test(text) && closingTag.test(text) ? 'react' : undefined
}
