import { t } from '../text/text.ts'

/** The status of a run, or of an entry in its trace. */
export function statusName(status: string): string {
  const names: Record<string, string> = {
    running: t('Running'),
    waiting: t('Waiting'),
    completed: t('Completed'),
    cancelled: t('Cancelled'),
    failed: t('Failed'),
    error: t('Failed'),
  }
  return names[status] ?? status
}
