import type { ChatSummary } from '../../../lib/protocol/api.ts'

const ages = [
  { days: 0, label: 'Today' },
  { days: 1, label: 'Yesterday' },
  { days: 7, label: 'Previous 7 days' },
  { days: 30, label: 'Previous 30 days' },
]

/** Chats under headings such as "Yesterday", counted in local calendar days. */
export function groupByAge(chats: ChatSummary[], now = new Date()): [string, ChatSummary[]][] {
  const midnight = (daysAgo: number) =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo).getTime()
  const groups = new Map<string, ChatSummary[]>()
  for (const chat of chats) {
    const label = ages.find(({ days }) => chat.updatedAt >= midnight(days))?.label ?? 'Older'
    groups.set(label, [...(groups.get(label) ?? []), chat])
  }
  return [...groups]
}
