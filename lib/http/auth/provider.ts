import type { Identity } from '../../chat/caller.ts'
import type { Sessions } from '../../chat/people/sessions.ts'
import type { Auth } from '../identify.ts'
import type { Routes } from '../resource.ts'

/** What a ready-made `auth` is told of the application that uses it. */
export interface AuthContext {
  sessions: Sessions
  /** Whether only this machine can reach the server. Unknown in a mounted app. */
  loopbackOnly: boolean
}

/** A way to sign in, as one application runs it. */
export interface SignIn {
  identify: Auth
  /** With these, a browser that is not signed in is sent to `/api/auth/login`. */
  routes?: Routes
}

const key = Symbol.for('flowhost.auth')

/** Makes an `auth` that needs more of its application than the request. */
export function provided<Person extends Identity>(
  auth: Auth<Person>,
  open: (context: AuthContext) => SignIn,
): Auth<Person> {
  return Object.assign(auth, { [key]: open })
}

export function openSignIn(
  auth: Auth & { [key]?: (context: AuthContext) => SignIn },
  context: AuthContext,
): SignIn {
  return auth[key]?.(context) ?? { identify: auth }
}
