import type { ChatWait } from '../../../lib/protocol/waiting.ts'
import { formatTime } from '../text/format.ts'
import { t } from '../text/text.ts'

/** What is awaited, and when that ends. */
export function describeWait({ kind, label, dueAt }: ChatWait): { what: string; when?: string } {
  if (kind === 'stranded') {
    return { what: t('This cannot go on, because the assistant has been changed since it began.') }
  }
  const time = dueAt === undefined ? undefined : formatTime(dueAt)
  if (kind === 'timer') return { what: t('Waiting: {label}', { label }), when: time }
  const when = time && t('until {time}', { time })
  if (kind === 'deadline') return { what: t('Waiting for your answer'), when }
  if (kind === 'approval')
    return { what: t('Waiting for someone to approve {label}', { label }), when }
  return { what: t('Waiting: {label}', { label }), when }
}
