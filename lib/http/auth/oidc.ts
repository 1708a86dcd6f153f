import { z } from 'zod'
import type { Identity, User } from '../../chat/caller.ts'
import { FlowhostError } from '../../core/error.ts'
import { isRecord } from '../../core/json.ts'
import { logger } from '../../core/log.ts'
import { warnOfUnknownOptions } from '../../core/unknown-options.ts'
import { describeIssues } from '../../core/zod-issues.ts'
import type { Auth } from '../identify.ts'
import { isLoopback } from '../origins.ts'
import type { Claims, Issuer } from './issuer.ts'
import { provided } from './provider.ts'
import { browserSignIn, callbackPath } from './sign-in-routes.ts'

export interface OidcOptions<Person extends Identity = User> {
  /** Default: `OIDC_ISSUER`. */
  issuer?: string
  /** Default: `OIDC_CLIENT_ID`. */
  clientId?: string
  /** Default: `OIDC_CLIENT_SECRET`. A public client has none. */
  clientSecret?: string
  /** The claim that lists a user's groups, such as `realm_access.roles`. Default: `OIDC_GROUPS_CLAIM`, or `groups`. */
  groupsClaim?: string
  /** Default: `OIDC_SCOPE`, or `openid profile email`, and `groups` if the issuer has it. */
  scope?: string
  /** Whom a bearer token must have been issued for. Default: `OIDC_AUDIENCE`, or the client id. */
  audience?: string | string[]
  /** The address that the issuer sends people back to. Default: `OIDC_REDIRECT_URI`, or `/api/auth/callback` here. */
  redirectUri?: string
  /** How long a sign-in lasts. A change of groups shows at the next one. Default: 8 hours. */
  sessionMs?: number
  /** Adds to a user or changes them, given all their claims. Null refuses them. A session keeps the result as JSON. */
  toUser?(user: User, claims: Record<string, unknown>): Person | null | Promise<Person | null>
}

/** Were it a bare function type, TypeScript would type the factory's user before it knows `Person`. */
export type OidcAuth<Person extends Identity = User> = Auth<Person> & { readonly issuer: string }

const isSafeUrl = (url: string): boolean =>
  URL.canParse(url) &&
  (url.startsWith('https:') || (url.startsWith('http:') && isLoopback(new URL(url).hostname)))

const settingsSchema = z.object({
  issuer: z
    .string({ error: 'Give its URL, here or in OIDC_ISSUER' })
    .refine(isSafeUrl, 'Give an https URL'),
  clientId: z.string({ error: 'Give it here or in OIDC_CLIENT_ID' }),
  clientSecret: z.string().optional(),
  groupsClaim: z.string().default('groups'),
  scope: z.string().optional(),
  audience: z.union([z.string(), z.array(z.string())]).optional(),
  redirectUri: z.url().endsWith(callbackPath, `Give a URL that ends in ${callbackPath}`).optional(),
  sessionMs: z
    .number()
    .int()
    .positive()
    .default(8 * 60 * 60_000),
})

const variables = {
  issuer: 'OIDC_ISSUER',
  clientId: 'OIDC_CLIENT_ID',
  clientSecret: 'OIDC_CLIENT_SECRET',
  groupsClaim: 'OIDC_GROUPS_CLAIM',
  scope: 'OIDC_SCOPE',
  audience: 'OIDC_AUDIENCE',
  redirectUri: 'OIDC_REDIRECT_URI',
}

/** Signs people in with OpenID Connect, and takes the issuer's bearer tokens from programs. */
export function oidc<Person extends Identity = User>(
  options: OidcOptions<Person> = {},
): OidcAuth<Person> {
  warnOfUnknownOptions('oidc()', options, [...Object.keys(settingsSchema.shape), 'toUser'])
  const filled = Object.entries(variables).map(([name, variable]) => [
    name,
    options[name as keyof typeof variables] || process.env[variable]?.trim() || undefined,
  ])
  const { data: settings, error } = settingsSchema.safeParse({
    ...options,
    ...Object.fromEntries(filled),
  })
  if (error) {
    throw new FlowhostError('invalid_option', `Bad option of oidc(). ${describeIssues(error)}`)
  }

  let discovered: Promise<Issuer> | undefined
  const issuer = (): Promise<Issuer> =>
    (discovered ??= import('./issuer.ts')
      .then(({ Issuer }) => Issuer.discover(settings))
      .catch((failure: unknown) => {
        discovered = undefined
        throw failure
      }))
  const userOf = async (claims: Claims): Promise<Identity | null> => {
    const user = toUser(claims, settings.groupsClaim)
    return options.toUser ? options.toUser(user, claims) : user
  }

  const misused = (): never => {
    const message =
      'Give oidc() itself as the option "auth". To change its users, give it "toUser".'
    throw new FlowhostError('invalid_option', message)
  }
  const auth = provided<Person>(misused, ({ sessions }) => {
    const browser = browserSignIn({ ...settings, sessions, issuer, userOf })
    return {
      routes: browser.routes,
      async identify(request) {
        const [, token] = /^Bearer +(\S+)$/i.exec(request.headers.get('authorization') ?? '') ?? []
        if (!token) return browser.identify(request)
        const claims = await (await issuer()).verify(token)
        return claims && userOf(claims)
      },
    }
  })
  return Object.assign(auth, { issuer: settings.issuer })
}

function toUser(claims: Claims, groupsClaim: string): User {
  const text = (value: unknown): string | undefined =>
    typeof value === 'string' ? value : undefined
  // A claim's name may be a URL, whose dots are no path.
  const listed =
    claims[groupsClaim] ??
    groupsClaim
      .split('.')
      .reduce<unknown>((value, name) => (isRecord(value) ? value[name] : undefined), claims)
  if (listed === undefined && isRecord(claims._claim_names) && groupsClaim in claims._claim_names) {
    logger().warn(
      { user: claims.sub },
      'A user has more groups than the issuer puts in a token, and so has none here',
    )
  }
  return {
    id: claims.sub,
    name: text(claims.name) ?? text(claims.preferred_username),
    // Anyone can type an address, and rules may go by it.
    email: String(claims.email_verified) === 'false' ? undefined : text(claims.email),
    groups: [listed].flat().flatMap((group) => text(group) ?? []),
  }
}
