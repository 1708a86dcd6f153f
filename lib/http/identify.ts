import { type Caller, type Identity, nobody, signedIn, visitor } from '../chat/caller.ts'
import { anonymousId } from './anonymous-cookie.ts'
import { challenge } from './auth/api-key.ts'
import type { SignIn } from './auth/provider.ts'
import { Refusal } from './refusal.ts'

/** Says who is calling, or returns null to refuse them. */
export type Auth<Person extends Identity = Identity> = (
  request: Request,
) => Person | null | undefined | Promise<Person | null | undefined>

interface Place {
  basePath: string
  /** With its query. */
  path: string
}

export async function identify(
  request: Request,
  signIn: SignIn | undefined,
  place: Place,
): Promise<Caller> {
  if (!signIn) {
    const id = anonymousId(request)
    return id ? visitor(id) : nobody
  }
  const user = await signIn.identify(request)
  if (!user) throw notSignedIn(request, signIn, place)
  return signedIn(user)
}

function notSignedIn(
  { method, headers }: Request,
  { routes }: SignIn,
  { basePath, path }: Place,
): Refusal {
  const message = 'Sign in to use this server.'
  if (!routes) return new Refusal(401, 'unauthorized', message)
  // Someone who opens a link to a file is sent to sign in, and then back to it.
  if (method === 'GET' && headers.get('sec-fetch-dest') === 'document') {
    const Location = `${basePath}/api/auth/login?${new URLSearchParams({ returnTo: path })}`
    return new Refusal(303, 'sign_in_required', message, { Location })
  }
  return new Refusal(
    401,
    'sign_in_required',
    `${message} A program sends a valid token as "Authorization: Bearer <token>".`,
    challenge,
  )
}
