import { KeyRound, LogIn } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { t } from '../text/text.ts'
import { Placard } from '../widgets/placard.tsx'
import { KeyForm } from './key-form.tsx'
import { hasTriedSignIn, isFramed, signIn, signInOutcome } from './sign-in.ts'
import { useReturn } from './use-return.ts'

const reload = () => location.reload()

/** What someone sees who opens a page without the credentials that `code` names. */
export default function Entrance({ code }: { code?: string }) {
  useReturn(reload)
  if (code === 'sign_in_required') return <SignInPrompt />
  if (code === 'api_key_required') {
    return (
      <Screen
        icon={KeyRound}
        title={t('Enter the API key')}
        detail={t('This server is private. Whoever runs it can give you its key.')}
      >
        <KeyForm onAccepted={reload} />
      </Screen>
    )
  }
  return (
    <Screen
      title={t('You are not signed in')}
      detail={t('Sign in as your organization does, and then reload this page.')}
    >
      <Button onClick={reload}>{t('Reload')}</Button>
    </Screen>
  )
}

function SignInPrompt() {
  const outcome = signInOutcome()
  // A second attempt waits for a click, or a sign-in that cannot work would go round for ever.
  const [isAutomatic] = useState(() => !outcome && !isFramed() && !hasTriedSignIn())
  useEffect(() => {
    if (isAutomatic) signIn({ replace: true })
  }, [isAutomatic])
  if (isAutomatic) return <main aria-busy />

  const again = outcome === 'refused'
  return (
    <Screen {...explain(outcome)}>
      <Button autoFocus onClick={() => signIn({ again })}>
        {again ? t('Use another account') : t('Sign in')}
      </Button>
    </Screen>
  )
}

function explain(outcome: string | null): { title: string; detail: string } {
  switch (outcome) {
    case null:
      return { title: t('Sign in to continue'), detail: t('This server is private.') }
    case 'ended':
      return { title: t('You have signed out'), detail: t('Your chats are safe.') }
    case 'refused':
      return {
        title: t('This account has no access'),
        detail: t('The sign-in was cancelled or refused. An admin can give you access.'),
      }
    case 'expired':
      return {
        title: t('The sign-in did not work'),
        detail: t('It took too long, or this browser blocks cookies.'),
      }
    case 'unavailable':
      return {
        title: t('The sign-in did not work'),
        detail: t('The sign-in service cannot be reached. Try again in a moment.'),
      }
    default:
      return {
        title: t('The sign-in did not work'),
        detail: t(
          'Try again. If it fails again, an admin will find the cause in the server’s log.',
        ),
      }
  }
}

interface ScreenProps {
  icon?: typeof LogIn
  title: string
  detail: string
  children: ReactNode
}

function Screen({ icon = LogIn, children, ...words }: ScreenProps) {
  return (
    <main className="flex h-dvh">
      <title>{words.title}</title>
      <Placard icon={icon} {...words}>
        {children}
        {/* In a frame on another site, the browser keeps the session's cookie from the page. */}
        {isFramed() && (
          <a href={location.href} target="_blank" className="mt-4 text-sm text-primary underline">
            {t('Open in a new tab')}
          </a>
        )}
      </Placard>
    </main>
  )
}
