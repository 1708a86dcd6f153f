'use client'

import { Gate } from '../session/gate.tsx'
import { useSession } from '../session/session.ts'
import { Workspace } from './workspace.tsx'

const loading = (
  <main aria-busy className="flex h-dvh">
    <div className="w-66 border-e bg-sidebar max-md:hidden" />
  </main>
)

export function ChatApp() {
  return (
    <Gate loading={loading}>
      <Chats />
    </Gate>
  )
}

function Chats() {
  return <Workspace config={useSession().config} />
}
