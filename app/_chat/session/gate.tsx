'use client'

import { CloudOff } from 'lucide-react'
import { Direction } from 'radix-ui'
import { type ReactNode, useEffect, useState } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { onUnauthorized } from '../api.ts'
import { loadLanguage } from '../text/load-language.ts'
import { t } from '../text/text.ts'
import { Deferred } from '../widgets/deferred.tsx'
import { lazyPart } from '../widgets/lazy-part.tsx'
import { Placard } from '../widgets/placard.tsx'
import { useRequest } from '../widgets/use-request.ts'
import { loadSession, SessionContext } from './session.ts'

const Entrance = lazyPart(() => import('./entrance.tsx'))
const LapseDialog = lazyPart(() => import('./lapse-dialog.tsx'))

const indexingPollMs = 1000

const load = () => loadLanguage().then(loadSession)

interface GateProps {
  /** Shown while the page loads. It has no text, since the language is not there yet. */
  loading?: ReactNode
  children: ReactNode
}

/** Loads the language and the session, signing in if need be, and then shows a page. */
export function Gate({ loading = <main aria-busy />, children }: GateProps) {
  const { value: session, problem, reload } = useRequest(load)
  /** The code of the last refusal for want of credentials. */
  const [lacking, setLacking] = useState<string>()
  useEffect(() => onUnauthorized(setLacking), [])

  useEffect(() => {
    if (!session?.config.indexing || lacking) return
    const timer = setTimeout(reload, indexingPollMs)
    return () => clearTimeout(timer)
  }, [session, lacking, reload])

  if (!session && !lacking) return problem ? <Failure detail={problem} /> : loading
  return (
    <Deferred fallback={loading} failure={<Failure detail={t('Your chats are safe.')} />}>
      {session ? (
        <SessionContext value={session}>
          {/* Without this, menus and other primitives of Radix run left to right. */}
          <Direction.Provider dir={document.dir === 'rtl' ? 'rtl' : 'ltr'}>
            {children}
          </Direction.Provider>
          {/* The page stays under it, so that nothing typed is lost. */}
          <Deferred fallback={null}>
            {lacking && <LapseDialog code={lacking} onClose={() => setLacking(undefined)} />}
          </Deferred>
        </SessionContext>
      ) : (
        <Entrance code={lacking} />
      )}
    </Deferred>
  )
}

function Failure({ detail }: { detail: string }) {
  const title = t('The page could not be shown')
  return (
    <main className="flex h-dvh">
      <title>{title}</title>
      <Placard icon={CloudOff} title={title} detail={detail}>
        <Button variant="outline" onClick={() => location.reload()}>
          {t('Reload')}
        </Button>
      </Placard>
    </main>
  )
}
