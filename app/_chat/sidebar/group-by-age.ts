import type { ChatSummary } from '../../../lib/protocol/api.ts'
import { t } from '../text/text.ts'

const ages = () => [
  { days: 0, label: t('Today') },
  { days: 1, label: t('Yesterday') },
  { days: 7, label: t('Previous 7 days') },
  { days: 30, label: t('Previous 30 days') },
]

/** Chats under headings such as "Yesterday", counted in local calendar days. */
export function groupByAge(chats: ChatSummary[]): [string, ChatSummary[]][] {
  const now = new Date()
  const midnight = (daysAgo: number) =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo).getTime()
  const groups = new Map<string, ChatSummary[]>()
  for (const chat of chats) {
    const label = ages().find(({ days }) => chat.updatedAt >= midnight(days))?.label ?? t('Older')
    groups.set(label, [...(groups.get(label) ?? []), chat])
  }
  return [...groups]
}
