import { isUtf8 } from 'node:buffer'
import { z } from 'zod'
import type { User } from '../../chat/caller.ts'
import { FlowhostError } from '../../core/error.ts'
import { logger } from '../../core/log.ts'
import { describeIssues } from '../../core/zod-issues.ts'
import type { Auth } from '../identify.ts'
import { sameSecret } from './api-key.ts'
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

const header = z
  .string('Give the name of a header')
  .regex(/^[\w!#$%&'*+.^`|~-]+$/, 'Give the name of a header')

/** Strict, since a mistyped `secret` would leave the server open. */
const optionsSchema = z.strictObject({
  id: header,
  name: header.optional(),
  email: header.optional(),
  groups: header.optional(),
  secret: z.strictObject({ header, value: z.string().min(1) }).optional(),
})

/** Believes what a proxy in front of the server says. The proxy must replace these headers on every request. */
export function trustedHeaders(options: TrustedHeadersOptions): Auth<User> {
  const { error } = optionsSchema.safeParse(options)
  if (error) {
    throw new FlowhostError(
      'invalid_option',
      `Bad option of trustedHeaders(). ${describeIssues(error)}`,
    )
  }
  const { id, name, email, groups, secret } = options

  const identify: Auth<User> = ({ headers }) => {
    const read = (field?: string): string | undefined =>
      (field && textOf(headers.get(field))) || undefined
    const user = read(id)
    if (!user || (secret && !sameSecret(read(secret.header), secret.value))) return null
    const listed = read(groups)
      ?.split(',')
      .map((group) => group.trim())
    return { id: user, name: read(name), email: read(email), groups: listed?.filter(Boolean) ?? [] }
  }
  return provided(identify, ({ loopbackOnly }) => {
    let isSafeOrSaid = secret !== undefined
    function onExposed(): void {
      if (isSafeOrSaid) return
      isSafeOrSaid = true
      logger().warn(
        `This server can be reached around its proxy, and anyone who does can claim to be any user with the header "${id}". Listen on 127.0.0.1, or give trustedHeaders() a "secret" that only the proxy sends.`,
      )
    }
    if (!loopbackOnly) onExposed()
    return { identify, onExposed }
  })
}

/** Headers arrive as Latin-1, and proxies write names into them as UTF-8. */
function textOf(value: string | null): string {
  const bytes = Buffer.from(value ?? '', 'latin1')
  return isUtf8(bytes) ? bytes.toString() : (value ?? '')
}
