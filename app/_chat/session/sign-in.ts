import { basePath, withBasePath } from '../api.ts'
import { recall, remember } from '../browser-storage.ts'

/** Issuers refuse to be shown in a frame, so there the sign-in takes a window of its own. */
export const isFramed = (): boolean => window.self !== window.top

/** Why the server sent this browser back without a session. */
export const signInOutcome = (): string | null => new URLSearchParams(location.search).get('signIn')

/** Whether this tab has gone to the issuer, and has had no session since. */
export const hasTriedSignIn = (): boolean => recall('sessionStorage', 'signIn') !== undefined

/** After a failed attempt the address is the server's, so the one that was wanted is recalled. */
function wantedPath(): string {
  if (signInOutcome()) return recall('sessionStorage', 'signIn') ?? '/'
  return (location.pathname.slice(basePath.length) || '/') + location.search
}

interface SignInOptions {
  /** Has the issuer ask who this is, even if it knows them. */
  again?: boolean
  /** Takes this page's place in the history, so that Back does not start another attempt. */
  replace?: boolean
}

/** Goes to the issuer, which sends the browser back to this address. */
export function signIn({ again, replace }: SignInOptions = {}): void {
  const returnTo = wantedPath()
  const query = new URLSearchParams({ returnTo, ...(again && { again: '1' }) })
  const url = withBasePath(`/api/auth/login?${query}`)
  if (isFramed()) return void open(url, '_blank', 'noopener')
  remember('sessionStorage', 'signIn', returnTo)
  location[replace ? 'replace' : 'assign'](url)
}
