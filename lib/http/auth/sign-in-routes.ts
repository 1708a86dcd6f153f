import type { Identity } from '../../chat/caller.ts'
import type { Sessions } from '../../chat/people/sessions.ts'
import { logger } from '../../core/log.ts'
import { readCookie, writeCookie } from '../cookies.ts'
import { baseUrlOf } from '../plain-answer/base-url.ts'
import { type Call, openToAll } from '../resource.ts'
import type { Attempt, Claims, Issuer } from './issuer.ts'
import type { SignIn } from './provider.ts'

export interface BrowserSignInOptions {
  sessions: Sessions
  sessionMs: number
  redirectUri?: string
  issuer(): Promise<Issuer>
  userOf(claims: Claims): Promise<Identity | null>
}

const callbackPath = '/api/auth/callback'
const sessionCookie = 'flowhost_user'
/** One for each attempt, since several tabs may be signing in at once. */
const attemptCookie = (state: string): string =>
  `flowhost_login_${state.replace(/\W/g, '').slice(0, 12)}`
const attemptSeconds = 15 * 60

/** The code flow with PKCE, and the session that it ends in. */
export function browserSignIn({
  sessions,
  sessionMs,
  redirectUri,
  issuer,
  userOf,
}: BrowserSignInOptions): Required<SignIn> {
  const homeOf = (call: Call): string => redirectUri?.replace(callbackPath, '') ?? baseUrlOf(call)
  const cookie = (
    call: Call,
    name: string,
    value: string,
    maxAge: number,
    path = '',
  ): [string, string] => [
    'Set-Cookie',
    writeCookie(call.request, name, value, {
      maxAge,
      path: call.basePath + path || '/',
      ...(homeOf(call).startsWith('https:') && { secure: true }),
    }),
  ]

  async function login(call: Call): Promise<Response> {
    const { searchParams } = call.url
    const prompt = searchParams.has('again') ? 'login' : undefined
    const { url, attempt } = await (
      await issuer()
    ).begin(redirectUri ?? homeOf(call) + callbackPath, prompt)
    const kept = JSON.stringify({ ...attempt, returnTo: localPath(searchParams.get('returnTo')) })
    return redirect(
      url,
      cookie(call, attemptCookie(attempt.state), kept, attemptSeconds, callbackPath),
    )
  }

  async function callback(call: Call): Promise<Response> {
    const name = attemptCookie(call.url.searchParams.get('state') ?? '')
    const forget = cookie(call, name, '', 0, callbackPath)
    // The page says why, and starts no new attempt by itself, which could go round for ever.
    const fail = (reason: string): Response =>
      redirect(`${call.basePath}/?signIn=${reason}`, forget)
    const kept = readCookie(call.request, name)
    if (!kept) return fail('expired')
    try {
      const { returnTo, ...attempt }: Attempt & { returnTo: string } = JSON.parse(kept)
      const { claims, idToken } = await (await issuer()).complete(attempt, call.url.search)
      const user = await userOf(claims)
      if (!user) return fail('refused')
      const secret = await sessions.start({ user, idToken }, sessionMs)
      return redirect(
        call.basePath + localPath(returnTo),
        forget,
        cookie(call, sessionCookie, secret, Math.ceil(sessionMs / 1000)),
      )
    } catch (error) {
      logger().error(`A sign-in failed: ${(await import('./issuer.ts')).reasonOf(error)}`)
      return fail(call.url.searchParams.get('error') === 'access_denied' ? 'refused' : 'failed')
    }
  }

  async function logout(call: Call): Promise<Response> {
    const secret = readCookie(call.request, sessionCookie)
    const session = await sessions.find(secret)
    await sessions.end(secret)
    const here = `${homeOf(call)}/`
    const atIssuer =
      session && (await issuer().catch(() => undefined))?.signOutUrl(session.idToken, here)
    const headers = [cookie(call, sessionCookie, '', 0)]
    return Response.json({ url: atIssuer ?? `${here}?signIn=ended` }, { headers })
  }

  return {
    identify: async (request) => (await sessions.find(readCookie(request, sessionCookie)))?.user,
    routes: {
      '/api/auth/login': { GET: openToAll(login) },
      [callbackPath]: { GET: openToAll(callback) },
      '/api/auth/logout': { POST: openToAll(logout) },
    },
  }
}

/** A path on this server, and never an address that a browser would take for another's. */
function localPath(wanted: string | null): string {
  const own = 'http://own.invalid'
  const url =
    wanted && wanted.length < 1000 && URL.canParse(wanted, own) ? new URL(wanted, own) : undefined
  return url?.origin === own ? url.pathname.replace(/^\/+/, '/') + url.search : '/'
}

function redirect(location: string, ...headers: [string, string][]): Response {
  return new Response(null, { status: 303, headers: [['Location', location], ...headers] })
}
