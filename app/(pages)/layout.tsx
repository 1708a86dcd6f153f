import type { ReactNode } from 'react'
import { Gate } from '../_chat/session/gate.tsx'

/** A page added here must also be named in the matcher of `proxy.ts`, which secures it. */
export default function PagesLayout({ children }: { children: ReactNode }) {
  return <Gate>{children}</Gate>
}
