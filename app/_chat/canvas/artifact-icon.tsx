import { BoxIcon, CodeXmlIcon, FileTextIcon, LoaderCircleIcon } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Version } from './versions.ts'

const icons = { document: FileTextIcon, code: CodeXmlIcon, other: BoxIcon }

export function ArtifactIcon({ version }: { version: Version }): ReactElement {
  if (version.writing) return <LoaderCircleIcon className="size-4 motion-safe:animate-spin" />
  const Icon = icons[version.kind]
  return <Icon className="size-4" />
}

/** The line under a title, such as "Python · Version 2 · Your edit". */
export function describeVersion({ label, number, byUser, writing }: Version): string {
  return [label, number > 1 && `Version ${number}`, byUser && 'Your edit', writing && 'Writing…']
    .filter(Boolean)
    .join(' · ')
}
