import { createHash, randomBytes } from 'node:crypto'
import type { SerializeOptions } from 'cookie'
import { readCookie, writeCookie } from './cookies.ts'

const name = 'flowhost_visitor'

function readToken(request: Request): string | undefined {
  const token = readCookie(request, name)
  return token && /^[\w-]{43}$/.test(token) ? token : undefined
}

/** Who the cookie says that this browser is. A hash, so that the store holds no credential. */
export function anonymousId(request: Request): string | undefined {
  const token = readToken(request)
  return token && createHash('sha256').update(token).digest('base64url')
}

/** The `Set-Cookie` value that gives a browser an identity, or renews the one that it has. */
export function anonymousCookie(request: Request, options?: SerializeOptions): string {
  return writeCookie(
    request,
    name,
    readToken(request) ?? randomBytes(32).toString('base64url'),
    options,
  )
}
