import { createHash, scryptSync, timingSafeEqual } from 'node:crypto'
import { sessionRequestSchema } from '../../protocol/api.ts'
import { readCookie, writeCookie } from '../cookies.ts'
import { readJson } from '../read-body.ts'
import { Refusal } from '../refusal.ts'
import { openToAll, type Routes } from '../resource.ts'

const sessionCookie = 'flowhost_session'
export const challenge = { 'WWW-Authenticate': 'Bearer' }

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

export function sameSecret(given: string | undefined, expected: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest()
  return given !== undefined && timingSafeEqual(digest(given), digest(expected))
}
