import { ChartColumn, Inbox, Library, type LucideIcon } from 'lucide-react'
import type { Me } from '../../../lib/protocol/people.ts'
import { t } from '../text/text.ts'

export interface PageLink {
  path: string
  label: string
  icon: LucideIcon
}

/** The pages beside the chat that are of use to this person. */
export function pageLinks({ id, admin }: Me): PageLink[] {
  return [
    { path: '/library', label: t('Library'), icon: Library },
    ...(id === null ? [] : [{ path: '/approvals', label: t('Approvals'), icon: Inbox }]),
    ...(admin ? [{ path: '/admin', label: t('Admin'), icon: ChartColumn }] : []),
  ]
}
