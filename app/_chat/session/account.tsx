import { CircleUserRound, LogOut } from 'lucide-react'
import { t } from '../text/text.ts'
import { IconButton } from '../widgets/icon-button.tsx'
import { Problem } from '../widgets/problem.tsx'
import { useAction } from '../widgets/use-action.ts'
import { signOut, useSession } from './session.ts'

/** Who is signed in, and the way out. A server without `auth` has neither. */
export function Account() {
  const { id, name, email, canSignOut } = useSession().me
  const { run, isPending, problem } = useAction()
  if (id === null) return null
  return (
    <div role="group" aria-label={t('Account')} className="min-w-0 text-sm">
      <div className="flex h-9 items-center gap-2.5 ps-2.5">
        <CircleUserRound className="size-4 shrink-0 text-muted-foreground" aria-hidden />
        <span title={email} className="min-w-0 flex-1 truncate">
          <bdi>{name || email || id}</bdi>
        </span>
        {canSignOut && (
          <IconButton
            label={t('Sign out')}
            icon={LogOut}
            disabled={isPending}
            className="rtl:-scale-x-100"
            onClick={() => run(signOut)}
          />
        )}
      </div>
      {problem && <Problem text={problem} />}
    </div>
  )
}
