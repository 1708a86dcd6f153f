import {
  fieldsOf,
  identityOf,
  nameOf,
  typeOf,
  withoutMarks,
  withText,
} from '@/lib/protocol/artifact.ts'
import type { AnyArtifact } from '@/lib/protocol/parts.ts'
import type { SourceReference } from '../sources/source-nodes.ts'
import { t } from '../text/text.ts'

/** An artifact of any type, reduced to what the canvas shows. */
export interface Artifact {
  kind: 'document' | 'code' | 'other'
  /** The versions of one artifact share this. */
  key: string
  title: string
  /** What it is, for a person: "Document", "Python". */
  label: string
  text: string
  /** In lower case. */
  language: string
  sources: SourceReference[]
  /** As it was sent. */
  raw: Record<string, unknown>
}

const languageNames = new Map([
  ['javascript', 'JavaScript'],
  ['js', 'JavaScript'],
  ['typescript', 'TypeScript'],
  ['ts', 'TypeScript'],
  ['py', 'Python'],
  ['jsx', 'React'],
  ['tsx', 'React'],
  ...['html', 'css', 'json', 'sql', 'svg', 'xml', 'yaml', 'php', 'csv'].map(
    (name) => [name, name.toUpperCase()] as const,
  ),
])

const capitalised = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1)

export function extensionOf(fileName: string): string {
  return /\.([^./\\]+)$/.exec(fileName)?.[1]?.toLowerCase() ?? ''
}

function sourcesIn(list: unknown): SourceReference[] {
  if (!Array.isArray(list)) return []
  return list.filter((each): each is SourceReference => typeof fieldsOf(each).id === 'string')
}

/** Never throws: a workflow may send any JSON, and what has no known shape is shown as data. */
export function readArtifact(value: unknown): Artifact {
  const raw = fieldsOf(value)
  const data = fieldsOf(raw.data)
  const type = typeOf(raw)
  const name = nameOf(raw)
  const shared = { key: identityOf(raw), raw, sources: sourcesIn(data.sources) }

  if (type === 'document' && typeof data.content === 'string') {
    return {
      ...shared,
      kind: 'document',
      title: name || t('Untitled document'),
      label: t('Document'),
      text: data.content,
      language: data.type === 'html' ? 'html' : 'markdown',
    }
  }
  if (type === 'code' && typeof data.code === 'string') {
    const stated = typeof data.language === 'string' ? data.language.trim() : ''
    const language = stated.toLowerCase() || extensionOf(name)
    return {
      ...shared,
      kind: 'code',
      title: name || t('Untitled code'),
      label: languageNames.get(language) ?? (capitalised(language) || t('Code')),
      text: data.code,
      language,
    }
  }
  const label = capitalised(type.replace(/[_-]+/g, ' '))
  const text = JSON.stringify(raw.data ?? value ?? null, null, 2)
  return { ...shared, kind: 'other', title: name || label, label, text, language: 'json' }
}

/** The artifact to store as a next version: new text, and every other field as it was. */
export function nextVersion({ raw }: Artifact, text?: string): AnyArtifact {
  const next = { ...withoutMarks(raw), type: typeOf(raw), created_at: Date.now(), data: raw.data }
  return text === undefined ? next : withText(next, text)
}
