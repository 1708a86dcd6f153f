import {
  BoxIcon,
  CodeXmlIcon,
  FileTextIcon,
  LoaderCircleIcon,
  TriangleAlertIcon,
} from 'lucide-react'
import type { ReactElement } from 'react'
import { t } from '../text/text.ts'
import type { Version } from './versions.ts'

const icons = { document: FileTextIcon, code: CodeXmlIcon, other: BoxIcon }

export function ArtifactIcon({ version }: { version: Version }): ReactElement {
  if (version.writing) return <LoaderCircleIcon className="size-4 motion-safe:animate-spin" />
  const isTroubled = version.unfinished || version.raw.merge_state === 'conflict'
  const Icon = isTroubled ? TriangleAlertIcon : icons[version.kind]
  return <Icon className="size-4" />
}

/** The line under a title, such as "Python · Version 2 · Your edit". */
export function describeVersion(version: Version): string {
  const { label, number, byUser, writing, unfinished, raw } = version
  return [
    label,
    number > 1 && t('Version {number}', { number }),
    byUser && t('Your edit'),
    writing && t('Writing…'),
    unfinished && t('Unfinished'),
    raw.merge_state === 'clean' && t('Merged'),
    raw.merge_state === 'conflict' && t('Conflict'),
  ]
    .filter(Boolean)
    .join(' · ')
}
