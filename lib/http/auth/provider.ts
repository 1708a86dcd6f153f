import { type Identity, signedIn } from '../../chat/caller.ts'
import type { Sessions } from '../../chat/people/sessions.ts'
import { FlowhostError } from '../../core/error.ts'
import type { Auth } from '../identify.ts'
import type { Routes } from '../resource.ts'

/** What a ready-made `auth` is told of the application that uses it. */
export interface AuthContext {
  sessions: Sessions
  /** Whether only this machine can reach the server, as far as its options say. */
  loopbackOnly: boolean
}

/** A way to sign in, as one application runs it. */
export interface SignIn {
  identify: Auth
  /** With these, a browser that is not signed in is sent to `/api/auth/login`. */
  routes?: Routes
  /** Hears, with each request, that a mounted app is on a socket which other machines can reach. */
  onExposed?(): void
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
  const signIn = auth[key]?.(context) ?? { identify: auth }
  async function identify(request: Request): Promise<Identity | null> {
    const user = await signIn.identify(request)
    if (!user) return null
    const { id } = user
    if (typeof id !== 'string' || !id || !id.isWellFormed() || id.includes('\0')) {
      throw new FlowhostError('invalid_option', 'The auth hook must return { id: string } or null.')
    }
    await context.sessions.note(signedIn(user))
    return user
  }
  return { ...signIn, identify }
}
