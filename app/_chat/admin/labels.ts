import { useSession } from '../session/session.ts'
import { t } from '../text/text.ts'

export function userLabel({ user, userName }: { user: string | null; userName?: string }): string {
  return userName || (user ?? t('Not signed in'))
}

/** Gives a workflow's title, or its name if it has since been removed. */
export function useWorkflowTitle(): (name: string) => string {
  const { workflows } = useSession().config
  return (name) => workflows.find((workflow) => workflow.name === name)?.title ?? name
}
