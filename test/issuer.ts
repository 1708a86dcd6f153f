import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { exportJWK, generateKeyPair, SignJWT } from 'jose'
import Provider, { type Configuration } from 'oidc-provider'

type Claims = Record<string, unknown>

const clientId = 'flowhost'
const clientSecret = 'a secret: with/odd+characters'
const hour = 3600

/**
 * A real OpenID Connect provider on loopback, for Vitest and Playwright. `users` has each user's
 * claims by their id, and may be changed later. Its page has a textbox "User" and the buttons
 * "Sign in" and "Deny"; signing out asks "Sign out". It sends people back to any port of this machine.
 */
export async function startIssuer(users: Record<string, Claims>, more: Configuration = {}) {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  const { privateKey } = await generateKeyPair('ES256', { extractable: true })
  const provider = new Provider(url, {
    clients: [
      { client_id: clientId, client_secret: clientSecret },
      { client_id: 'public', token_endpoint_auth_method: 'none' },
    ],
    clientDefaults: {
      redirect_uris: ['http://127.0.0.1/api/auth/callback'],
      id_token_signed_response_alg: 'ES256',
    },
    jwks: { keys: [await exportJWK(privateKey)] },
    cookies: { keys: ['for tests'] },
    claims: {
      profile: ['name', 'realm_access'],
      email: ['email', 'email_verified'],
      groups: ['groups'],
    },
    ttl: { AccessToken: hour, Grant: hour, IdToken: hour, Interaction: hour, Session: hour },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ ...users[sub], sub }) }),
    renderError: (context, error) => void (context.body = error),
    features: {
      devInteractions: { enabled: false },
      introspection: { enabled: true, allowedPolicy: () => true },
      rpInitiatedLogout: {
        logoutSource(context, form) {
          context.body = page(
            `${form}<button form="op.logoutForm" name="logout" value="yes">Sign out</button>`,
          )
        },
      },
    },
    ...more,
  })
  const isLocal = (uri: string) => /^https?:\/\/(127\.0\.0\.1|localhost)[:/]/.test(uri)
  Object.assign(provider.Client.prototype, {
    redirectUriAllowed: (uri: string) => isLocal(uri) && uri.endsWith('/api/auth/callback'),
    postLogoutRedirectUriAllowed: isLocal,
  })

  async function grant(accountId: string, client: string, scope: string) {
    const given = new provider.Grant({ accountId, clientId: client })
    given.addOIDCScope(scope)
    return given.save()
  }

  async function interact(request: IncomingMessage, response: ServerResponse) {
    const { params } = await provider.interactionDetails(request, response)
    const form = new URLSearchParams(await text(request))
    const accountId = form.get('user') ?? ''
    if (form.has('deny')) {
      return provider.interactionFinished(request, response, { error: 'access_denied' })
    }
    if (!Object.hasOwn(users, accountId)) {
      const fields =
        '<label>User <input name="user"></label><button>Sign in</button><button name="deny">Deny</button>'
      return response
        .setHeader('content-type', 'text/html')
        .end(page(`<form method="post">${fields}</form>`))
    }
    const grantId = await grant(accountId, String(params.client_id), String(params.scope))
    return provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId },
    })
  }

  const handle = provider.callback()
  server.on('request', (request, response) => {
    if (!request.url?.startsWith('/interaction/')) return void handle(request, response)
    interact(request, response).catch((error) => response.writeHead(400).end(String(error)))
  })

  return {
    url,
    provider,
    /** For `oidc()`. */
    options: { issuer: url, clientId, clientSecret },
    /** The same, for a server in a process of its own. */
    env: { OIDC_ISSUER: url, OIDC_CLIENT_ID: clientId, OIDC_CLIENT_SECRET: clientSecret },

    /** A bearer token with the user's claims in it, and `claims` on top. */
    signedToken(sub: string, claims: Claims = {}) {
      const exp = Math.floor(Date.now() / 1000) + hour
      return new SignJWT({ iss: url, aud: clientId, sub, exp, ...users[sub], ...claims })
        .setProtectedHeader({ alg: 'ES256' })
        .sign(privateKey)
    },

    /** A bearer token that only the issuer can read, as its code flow gives them. */
    async opaqueToken(accountId: string, client = clientId) {
      const scope = 'openid profile email groups'
      return new provider.AccessToken({
        accountId,
        client: (await provider.Client.find(client))!,
        grantId: await grant(accountId, client, scope),
        gty: 'authorization_code',
        scope,
      }).save()
    },

    async close() {
      server.closeAllConnections()
      await once(server.close(), 'close')
    },
  }
}

export type TestIssuer = Awaited<ReturnType<typeof startIssuer>>

function page(body: string) {
  return `<!doctype html><html lang="en"><title>Issuer</title>${body}</html>`
}
