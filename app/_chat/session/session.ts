import { createContext, use } from 'react'
import type { PageConfig } from '../../../lib/protocol/page-config.ts'
import type { Me } from '../../../lib/protocol/people.ts'
import { api, requestJson, withBasePath } from '../api.ts'
import { forgetAll, recall, remember } from '../browser-storage.ts'
import { draftKeyPrefix } from '../canvas/drafts.ts'

export interface Session {
  config: PageConfig
  me: Me
}

export const SessionContext = createContext<Session | undefined>(undefined)

/** The server's settings, and who is looking at the page. */
export function useSession(): Session {
  const session = use(SessionContext)
  if (!session) throw new Error('useSession() needs a <Gate> above it.')
  return session
}

export const loadMe = (): Promise<Me> => requestJson<Me>('/api/me')

export async function loadSession(): Promise<Session> {
  const [config, me] = await Promise.all([api.config(), loadMe()])
  const before = recall('sessionStorage', 'user')
  if (before && before !== me.id) forgetDrafts()
  remember('sessionStorage', 'user', me.id ?? '')
  remember('sessionStorage', 'signIn', '')
  return { config: { ...config, logo: config.logo && withBasePath(config.logo) }, me }
}

export async function signOut(): Promise<void> {
  const { url } = await requestJson<{ url: string }>('/api/auth/logout', { method: 'POST' })
  forgetDrafts()
  location.assign(withBasePath(url))
}

/** What one person typed is not for the next one who signs in in this browser. */
function forgetDrafts(): void {
  forgetAll('sessionStorage')
  forgetAll('localStorage', draftKeyPrefix)
}
