'use client'

import { CloudOff } from 'lucide-react'
import { useEffect, useState } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { api, onUnauthorized } from '../api.ts'
import { Deferred } from '../widgets/deferred.tsx'
import { Placard } from '../widgets/placard.tsx'
import { useRequest } from '../widgets/use-request.ts'
import { KeyPrompt } from './key-prompt.tsx'
import { Workspace } from './workspace.tsx'

const indexingPollMs = 1000

/** Loads the server's settings, asking for the API key if need be, and then shows the chats. */
export function ChatApp() {
  const { value: config, problem, reload } = useRequest(api.config)
  const [needsKey, setNeedsKey] = useState(false)
  useEffect(() => onUnauthorized((code) => setNeedsKey(code === 'api_key_required')), [])

  useEffect(() => {
    if (!config?.indexing) return
    const timer = setTimeout(reload, indexingPollMs)
    return () => clearTimeout(timer)
  }, [config, reload])

  if (needsKey) return <KeyPrompt />
  if (!config) return problem ? <Failure detail={problem} /> : <Loading />
  return (
    <Deferred fallback={<Loading />} failure={<Failure detail="Your chats are safe." />}>
      <Workspace config={config} />
    </Deferred>
  )
}

function Loading() {
  return (
    <main aria-busy className="flex h-dvh">
      <div className="w-66 border-e bg-sidebar max-md:hidden" />
      <noscript className="m-auto">This page needs JavaScript.</noscript>
    </main>
  )
}

function Failure({ detail }: { detail: string }) {
  return (
    <main className="flex h-dvh">
      <title>The chat could not be shown</title>
      <Placard icon={CloudOff} title="The chat could not be shown" detail={detail}>
        <Button variant="outline" onClick={() => location.reload()}>
          Reload
        </Button>
      </Placard>
    </main>
  )
}
