import { isUtf8 } from 'node:buffer'
import type { User } from '../../chat/caller.ts'
import { FlowhostError } from '../../core/error.ts'
import { logger } from '../../core/log.ts'
import { warnOfUnknownOptions } from '../../core/unknown-options.ts'
import { type Auth, sameSecret } from '../identify.ts'
import { provided } from './provider.ts'

/** The names of the headers in which a proxy says who has signed in. */
export interface TrustedHeadersOptions {
  id: string
  name?: string
  email?: string
  /** Its value is split at commas. */
  groups?: string
  /** A header that only the proxy can send. A request without it is refused. */
  secret?: { header: string; value: string }
}

/** Believes what a proxy in front of the server says. The proxy must replace these headers on every request. */
export function trustedHeaders(options: TrustedHeadersOptions): Auth<User> {
  const { id, name, email, groups, secret } = options
  warnOfUnknownOptions('trustedHeaders()', options, ['id', 'name', 'email', 'groups', 'secret'])
  if (!id || (secret && !(secret.header && secret.value))) {
    const message =
      'trustedHeaders() needs the name of the "id" header, and a "secret" needs its "header" and "value".'
    throw new FlowhostError('invalid_option', message)
  }

  const identify: Auth<User> = ({ headers }) => {
    const read = (header?: string): string | undefined =>
      (header && textOf(headers.get(header))) || undefined
    const user = read(id)
    if (!user || (secret && !sameSecret(read(secret.header), secret.value))) return null
    const listed = read(groups)
      ?.split(',')
      .map((group) => group.trim())
    return { id: user, name: read(name), email: read(email), groups: listed?.filter(Boolean) ?? [] }
  }
  return provided(identify, ({ loopbackOnly }) => {
    if (!loopbackOnly && !secret) {
      logger().warn(
        `This server can be reached around its proxy, and anyone who does can claim to be any user with the header "${id}". Listen on 127.0.0.1, or give trustedHeaders() a "secret" that only the proxy sends.`,
      )
    }
    return { identify }
  })
}

/** Headers arrive as Latin-1, and proxies write names into them as UTF-8. */
function textOf(value: string | null): string {
  const bytes = Buffer.from(value ?? '', 'latin1')
  return isUtf8(bytes) ? bytes.toString() : (value ?? '')
}
