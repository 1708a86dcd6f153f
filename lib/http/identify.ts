import { createHash, scryptSync, timingSafeEqual } from 'node:crypto'
import { type Caller, type Identity, nobody, signedIn, visitor } from '../chat/caller.ts'
import { sessionRequestSchema } from '../protocol/api.ts'
import { anonymousId } from './anonymous-cookie.ts'
import type { SignIn } from './auth/provider.ts'
import { readCookie, writeCookie } from './cookies.ts'
import { readJson } from './read-body.ts'
import { Refusal } from './refusal.ts'
import { openToAll, type Routes } from './resource.ts'

/** Says who is calling, or returns null to refuse them. */
export type Auth<Person extends Identity = Identity> = (
  request: Request,
) => Person | null | undefined | Promise<Person | null | undefined>

const sessionCookie = 'flowhost_session'
const challenge = { 'WWW-Authenticate': 'Bearer' }

/** The API key, and the cookie that stands for it in a browser. */
export class ApiKey {
  readonly #key: string
  readonly #session: string

  constructor(key: string) {
    this.#key = key
    // Slow to reverse, so a stolen cookie does not give away a weak key.
    this.#session = scryptSync(key, sessionCookie, 32).toString('base64url')
  }

  fits(request: Request): boolean {
    const [, bearer] = /^Bearer +(.+)$/i.exec(request.headers.get('authorization') ?? '') ?? []
    return (
      sameSecret(bearer, this.#key) || sameSecret(readCookie(request, sessionCookie), this.#session)
    )
  }

  require(request: Request): void {
    if (this.fits(request)) return
    const message = 'This server needs its API key. Send it as "Authorization: Bearer <key>".'
    throw new Refusal(401, 'api_key_required', message, challenge)
  }

  /** The `Set-Cookie` value for a browser that knows the key. */
  exchange(request: Request, key: string): string {
    if (sameSecret(key, this.#key)) return writeCookie(request, sessionCookie, this.#session)
    throw new Refusal(401, 'api_key_required', 'That is not the API key of this server.', challenge)
  }
}

export function sessionRoutes(apiKey: ApiKey | undefined): Routes {
  return {
    '/api/session': {
      POST: openToAll(async (call) => {
        const { key } = await readJson(call, sessionRequestSchema, 8192)
        const headers = apiKey && { 'Set-Cookie': apiKey.exchange(call.request, key) }
        return new Response(null, { status: 204, headers })
      }),
    },
  }
}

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

export function sameSecret(given: string | undefined, expected: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest()
  return given !== undefined && timingSafeEqual(digest(given), digest(expected))
}
