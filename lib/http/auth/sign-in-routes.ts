import type { Identity } from '../../chat/caller.ts'
import type { Sessions } from '../../chat/people/sessions.ts'
import { logger } from '../../core/log.ts'
import { readCookie, writeCookie } from '../cookies.ts'
import { baseUrlOf } from '../base-url.ts'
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

type Header = [name: string, value: string]

export const callbackPath = '/api/auth/callback'
const loginPath = '/api/auth/login'
const sessionCookie = 'flowhost_user'
const attemptSeconds = 15 * 60

/** The code flow with PKCE, and the session that it ends in. */
export function browserSignIn(options: BrowserSignInOptions): Pick<SignIn, 'identify' | 'routes'> {
  const { sessions, sessionMs, redirectUri, issuer, userOf } = options

  const homeOf = (call: Call): string =>
    redirectUri?.slice(0, -callbackPath.length) ?? baseUrlOf(call)

  async function identify(request: Request): Promise<Identity | undefined> {
    return (await sessions.find(readCookie(request, sessionCookie)))?.user
  }

  function cookie(call: Call, name: string, value: string, maxAge: number): Header {
    const path = call.basePath + (name === sessionCookie ? '' : callbackPath) || '/'
    const secure = homeOf(call).startsWith('https:')
    return ['Set-Cookie', writeCookie(call.request, name, value, { maxAge, path, secure })]
  }

  async function login(call: Call): Promise<Response> {
    const query = new URLSearchParams(call.url.search)
    const home = homeOf(call)
    // A cookie that is set under another name of this host would not come back. Behind a proxy the
    // names may never agree, so the browser is moved only once.
    if (new URL(home).host !== new URL(baseUrlOf(call)).host && !query.has('moved')) {
      query.set('moved', '')
      return redirect(`${home}${loginPath}?${query}`)
    }
    try {
      const prompt = query.has('again') ? 'login' : undefined
      const { url, attempt } = await (await issuer()).begin(home + callbackPath, prompt)
      const kept = JSON.stringify({ ...attempt, returnTo: localPath(query.get('returnTo')) })
      return redirect(url, cookie(call, attemptCookie(attempt.state), kept, attemptSeconds))
    } catch (error) {
      await logFailure(error)
      return redirect(`${call.basePath}/?signIn=unavailable`)
    }
  }

  async function callback(call: Call): Promise<Response> {
    const { request, url, basePath } = call
    const name = attemptCookie(url.searchParams.get('state') ?? '')
    const forget = cookie(call, name, '', 0)
    // The page says why, and starts no new attempt by itself, which could go round for ever.
    const fail = (reason: string): Response => redirect(`${basePath}/?signIn=${reason}`, forget)
    const kept = readCookie(request, name)
    // Someone who is signed in has come here by the back button.
    if (!kept) return (await identify(request)) ? redirect(`${basePath}/`) : fail('expired')
    try {
      const { returnTo, ...attempt }: Attempt & { returnTo: string } = JSON.parse(kept)
      const { claims, idToken } = await (await issuer()).complete(attempt, url.search)
      const user = await userOf(claims)
      if (!user) return fail('refused')
      await sessions.end(readCookie(request, sessionCookie))
      const secret = await sessions.start({ user, idToken }, sessionMs)
      const session = cookie(call, sessionCookie, secret, Math.ceil(sessionMs / 1000))
      return redirect(basePath + localPath(returnTo), forget, session)
    } catch (error) {
      await logFailure(error)
      return fail(url.searchParams.get('error') === 'access_denied' ? 'refused' : 'failed')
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
    identify,
    routes: {
      [loginPath]: { GET: openToAll(login) },
      [callbackPath]: { GET: openToAll(callback) },
      '/api/auth/logout': { POST: openToAll(logout) },
    },
  }
}

/** One for each attempt, since several tabs may be signing in at once. */
function attemptCookie(state: string): string {
  return `flowhost_login_${state.replace(/\W/g, '').slice(0, 12)}`
}

/** A path on this server that fits in a cookie, and that no browser takes for another's address. */
function localPath(wanted: string | null): string {
  const own = 'http://own.invalid'
  if (!wanted || !URL.canParse(wanted, own)) return '/'
  const { origin, pathname, search } = new URL(wanted, own)
  const path = pathname.replace(/^\/+/, '/') + search
  const fits = encodeURIComponent(path).length < 3000
  return origin === own && fits && !path.startsWith('/api/auth/') ? path : '/'
}

async function logFailure(error: unknown): Promise<void> {
  const { reasonOf } = await import('./issuer.ts')
  logger().error(`A sign-in failed: ${reasonOf(error)}`)
}

function redirect(location: string, ...headers: Header[]): Response {
  return new Response(null, { status: 303, headers: [['Location', location], ...headers] })
}
