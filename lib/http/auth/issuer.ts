import {
  createRemoteJWKSet,
  decodeProtectedHeader,
  errors,
  jwtVerify,
  type JWTVerifyGetKey,
} from 'jose'
import * as client from 'openid-client'
import { FlowhostError, messageOf } from '../../core/error.ts'
import { logger } from '../../core/log.ts'
import { isLoopback } from '../origins.ts'

export type Claims = Record<string, unknown> & { sub: string }

export interface IssuerOptions {
  issuer: string
  clientId: string
  clientSecret?: string
  scope?: string
  audience?: string | string[]
}

/** What a browser must bring back from the issuer for its sign-in to count. */
export interface Attempt {
  state: string
  nonce: string
  verifier: string
  redirectUri: string
}

const timeoutSeconds = 10

/** An OpenID Connect provider. This file is loaded on first use. */
export class Issuer {
  readonly #options: IssuerOptions
  readonly #config: client.Configuration
  #keys: JWTVerifyGetKey | undefined

  private constructor(options: IssuerOptions, config: client.Configuration) {
    this.#options = options
    this.#config = config
  }

  static async discover(options: IssuerOptions): Promise<Issuer> {
    const { clientId, clientSecret } = options
    const url = new URL(options.issuer)
    const execute = isLoopback(url.hostname) ? [client.allowInsecureRequests] : []
    const authenticate: client.ClientAuth = (server, ...request) => {
      // The standard's default is Basic, and some issuers accept only the one that a client registered.
      const methods = server.token_endpoint_auth_methods_supported ?? ['client_secret_basic']
      const withSecret = methods.includes('client_secret_basic')
        ? client.ClientSecretBasic
        : client.ClientSecretPost
      const method = clientSecret ? withSecret(clientSecret) : client.None()
      method(server, ...request)
    }
    const config = await client
      .discovery(url, clientId, undefined, authenticate, { execute, timeout: timeoutSeconds })
      .catch((cause: unknown) => {
        throw unavailable(options, cause)
      })
    return new Issuer(options, config)
  }

  async begin(redirectUri: string, prompt?: string): Promise<{ url: string; attempt: Attempt }> {
    const [state, nonce, verifier] = [
      client.randomState(),
      client.randomNonce(),
      client.randomPKCECodeVerifier(),
    ]
    const offersGroups = this.#config.serverMetadata().scopes_supported?.includes('groups')
    const { href } = client.buildAuthorizationUrl(this.#config, {
      redirect_uri: redirectUri,
      scope: this.#options.scope ?? `openid profile email${offersGroups ? ' groups' : ''}`,
      code_challenge: await client.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
      state,
      nonce,
      ...(prompt && { prompt }),
    })
    return { url: href, attempt: { state, nonce, verifier, redirectUri } }
  }

  /** `query` is that of the request with which the browser came back. */
  async complete(attempt: Attempt, query: string): Promise<{ claims: Claims; idToken?: string }> {
    const tokens = await client.authorizationCodeGrant(
      this.#config,
      new URL(attempt.redirectUri + query),
      {
        pkceCodeVerifier: attempt.verifier,
        expectedState: attempt.state,
        expectedNonce: attempt.nonce,
      },
    )
    const claims = tokens.claims()!
    const more = await this.#userInfo(tokens.access_token, claims.sub)
    return { claims: { ...more, ...claims }, idToken: tokens.id_token }
  }

  /** Many issuers keep the name and the groups out of their tokens. */
  async #userInfo(accessToken: string, sub: string): Promise<Partial<Claims>> {
    if (!this.#config.serverMetadata().userinfo_endpoint) return {}
    return client.fetchUserInfo(this.#config, accessToken, sub).catch((error: unknown) => {
      // A token that was made for an API is not taken there. An outage must not cost a user their groups.
      if (isRefusal(error)) return {}
      throw error
    })
  }

  /** Where the issuer ends its own session, if it offers that. */
  signOutUrl(idToken: string | undefined, returnTo: string): string | undefined {
    if (!this.#config.serverMetadata().end_session_endpoint) return undefined
    const parameters = {
      post_logout_redirect_uri: returnTo,
      ...(idToken && { id_token_hint: idToken }),
    }
    return client.buildEndSessionUrl(this.#config, parameters).href
  }

  /** The claims of a bearer token that is valid and was issued for this server. */
  async verify(token: string): Promise<Claims | undefined> {
    const { clientId, audience = clientId } = this.#options
    const audiences = [audience].flat()
    try {
      const claims = isJwt(token)
        ? await this.#verifySigned(token, audiences)
        : await this.#introspect(token, audiences)
      const sub = claims?.sub ?? claims?.client_id
      return sub && typeof sub === 'string' ? { ...claims, sub } : undefined
    } catch (error) {
      if (!isRefusal(error)) throw unavailable(this.#options, error)
      logger().warn(`A bearer token was refused: ${reasonOf(error)}`)
      return undefined
    }
  }

  async #verifySigned(
    token: string,
    audience: string[],
  ): Promise<Record<string, unknown> | undefined> {
    const { issuer, jwks_uri } = this.#config.serverMetadata()
    if (!jwks_uri) return undefined
    this.#keys ??= createRemoteJWKSet(new URL(jwks_uri), { timeoutDuration: timeoutSeconds * 1000 })
    const { payload } = await jwtVerify(token, this.#keys, {
      issuer,
      audience,
      requiredClaims: ['exp'],
      clockTolerance: 30,
    })
    // A logout token is signed for this client too, and proves no sign-in.
    return 'events' in payload ? undefined : payload
  }

  async #introspect(
    token: string,
    audiences: string[],
  ): Promise<Record<string, unknown> | undefined> {
    if (!this.#config.serverMetadata().introspection_endpoint) return undefined
    const found = await client.tokenIntrospection(this.#config, token)
    const isOurs = [found.aud ?? found.client_id]
      .flat()
      .some((name) => name && audiences.includes(name))
    if (!found.active || !isOurs || /refresh/i.test(found.token_type ?? '')) return undefined
    return { ...(found.sub && (await this.#userInfo(token, found.sub))), ...found }
  }
}

/** Whether the token is at fault, and not the issuer or the way there. */
function isRefusal(error: unknown): boolean {
  if (error instanceof errors.JOSEError) return !/GENERIC|TIMEOUT|JWKS_INVALID/.test(error.code)
  const { status, cause } = Object(error)
  return [400, 401, 403].includes(status ?? cause?.status)
}

function isJwt(token: string): boolean {
  try {
    return token.split('.').length === 3 && Boolean(decodeProtectedHeader(token))
  } catch {
    return false
  }
}

/** The issuer's own words for a refusal, if it gave any. */
export function reasonOf(error: unknown): string {
  const { error: code, error_description: description } = Object(error)
  const cause =
    error instanceof Error && error.cause instanceof Error ? ` (${error.cause.message})` : ''
  return String(description ?? code ?? messageOf(error) + cause).slice(0, 300)
}

function unavailable({ issuer }: IssuerOptions, cause: unknown): FlowhostError {
  const message = `The sign-in service at ${issuer} did not answer as one: ${reasonOf(cause)}. Check that it runs, and the issuer's URL.`
  return new FlowhostError('issuer_unavailable', message, { cause })
}
