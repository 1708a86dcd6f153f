import { afterAll, afterEach, describe, expect, it, onTestFinished, vi } from 'vitest'
import { echo } from '../../../test/chat-workflows.ts'
import { refusal } from '../../../test/client.ts'
import { CookieBrowser } from '../../../test/cookie-browser.ts'
import { freePort } from '../../../test/free-port.ts'
import { startIssuer } from '../../../test/issuer.ts'
import { startApi } from '../../../test/start-api.ts'
import { temporaryFolder } from '../../../test/temporary-folder.ts'
import type { ChatServerOptions } from '../../server/options.ts'
import { oidc, type OidcOptions } from './oidc.ts'

const users = {
  ann: { name: 'Ann Øst', email: 'ann@example.com', groups: ['hr', 'it'] },
  bob: { email: 'ann@example.com', email_verified: 'false', realm_access: { roles: ['sales'] } },
}
const issuer = await startIssuer(users)
afterAll(issuer.close)
afterEach(() => vi.unstubAllEnvs())

async function start(options: OidcOptions = {}, more: ChatServerOptions = {}) {
  const api = await startApi({
    root: temporaryFolder({ 'data/a b.txt': 'Text.' }),
    workflow: echo,
    auth: oidc({ ...issuer.options, ...options }),
    access: { admins: ['it'] },
    ...more,
  })
  const home = api.url + (more.basePath ?? '')
  const browser = new CookieBrowser()
  const me = async () => (await browser.fetch(`${home}/api/me`)).json()
  return { api, home, browser, me, login: `${home}/api/auth/login` }
}

describe('in a browser', () => {
  it('signs in with PKCE, and out again here and at the issuer', async () => {
    const { home, browser, me, login } = await start()
    expect(await me()).toMatchObject({ error: { code: 'sign_in_required' } })
    const asked = new URL((await browser.fetch(login)).headers.get('location')!).searchParams
    expect(asked.get('code_challenge_method')).toBe('S256')

    expect(await browser.signIn(`${login}?returnTo=/chat/1?a=b`, { user: 'ann' })).toBe(
      `${home}/chat/1?a=b`,
    )
    expect(await me()).toEqual({ id: 'ann', ...users.ann, admin: true, canSignOut: true })

    const cookie = `flowhost_user=${browser.cookies.get('flowhost_user')!.value}`
    const { url } = await (
      await browser.fetch(`${home}/api/auth/logout`, { method: 'POST' })
    ).json()
    expect(await (await browser.fetch(url)).text()).toContain('Sign out')
    expect(browser.cookies.has('flowhost_user')).toBe(false)
    expect((await fetch(`${home}/api/me`, { headers: { cookie } })).status).toBe(401)
  })

  it('ends a session after its time, whatever the browser keeps', async () => {
    const { browser, me, login } = await start({ sessionMs: 50 })
    await browser.signIn(login, { user: 'ann' })
    await expect.poll(me).toMatchObject({ error: { code: 'sign_in_required' } })
    expect(browser.cookies.has('flowhost_user')).toBe(true)
  })

  it('is set up by the environment alone, under a base path, and returns to a file', async () => {
    const env = {
      ...issuer.env,
      OIDC_GROUPS_CLAIM: 'realm_access.roles',
      FLOWHOST_ADMIN_GROUPS: 'a, sales',
    }
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value)
    const { home, browser, me } = await start(
      {},
      { auth: undefined, access: undefined, basePath: '/help' },
    )
    const file = `${home}/api/files/data/a%20b.txt`
    const form = await browser.go(file, { headers: { 'sec-fetch-dest': 'document' } })
    expect(await browser.signIn(form, { user: 'bob' })).toBe(file)
    expect(await me()).toEqual({ id: 'bob', groups: ['sales'], admin: true, canSignOut: true })
    expect(browser.cookies.get('flowhost_user')?.path).toBe('/help')
  })

  it('works for a client without a secret', async () => {
    const { browser, me, login } = await start({ clientId: 'public', clientSecret: undefined })
    await browser.signIn(login, { user: 'ann' })
    expect(await me()).toMatchObject({ id: 'ann' })
  })

  it('returns only to a page of its own', async () => {
    const { home, browser, login } = await start()
    await browser.signIn(login, { user: 'ann' })
    for (const [returnTo, path] of Object.entries({
      'https://other.invalid/a': '/',
      '//other.invalid': '/',
      '/\\other.invalid': '/',
      '/\t/other.invalid': '/',
      '/.//other.invalid': '/other.invalid',
      'javascript:alert(1)': '/',
      '/api/auth/login': '/',
      '/a\r\nSet-Cookie: b': '/aSet-Cookie:%20b',
      [`/${'文'.repeat(900)}`]: '/',
    })) {
      expect(await browser.go(`${login}?${new URLSearchParams({ returnTo })}`)).toBe(home + path)
    }
  })

  it('takes a code only once, and only from the browser and the attempt that asked for it', async () => {
    const { home, browser, me, login } = await start()
    const back = await browser.signIn(login, { user: 'ann' }, /callback\?/)
    const other = await browser.go(login, undefined, /callback\?/)
    const state = (url: string) => new URL(url).searchParams.get('state')!

    expect(await new CookieBrowser().go(back)).toBe(`${home}/?signIn=expired`)
    expect(await browser.go(back.replace(state(back), 'made-up'))).toBe(`${home}/?signIn=expired`)
    expect(await browser.go(back.replace(state(back), state(other)))).toBe(`${home}/?signIn=failed`)
    expect(await me()).toHaveProperty('error')

    const again = await browser.go(login, undefined, /callback\?/)
    expect(await browser.go(again)).toBe(`${home}/`)
    // As with the browser's back button.
    expect(await browser.go(again)).toBe(`${home}/`)
    expect(await me()).toMatchObject({ id: 'ann' })
  })

  it('tells the page of a refusal, by the issuer or by toUser', async () => {
    const { home, browser, me, login } = await start({
      toUser: (user) => (user.email ? { ...user, name: 'Changed' } : null),
    })
    expect(await browser.signIn(login, { deny: '' })).toBe(`${home}/?signIn=refused`)
    expect(await browser.signIn(login, { user: 'bob' })).toBe(`${home}/?signIn=refused`)
    const again = await browser.fetch(`${login}?again`)
    expect(again.headers.get('location')).toContain('prompt=login')
    const fresh = new CookieBrowser()
    await fresh.signIn(login, { user: 'ann' })
    expect(await (await fresh.fetch(`${home}/api/me`)).json()).toMatchObject({ name: 'Changed' })
    expect(await me()).toHaveProperty('error')
  })

  it('starts at the host that the issuer returns to, which alone would get the cookie', async () => {
    const redirectUri = 'https://localhost/help/api/auth/callback'
    const { browser, login } = await start({ redirectUri }, { basePath: '/help' })
    const moved = new URL(await browser.go(`${login}?returnTo=/a`))
    expect(moved.href).toContain('https://localhost/help/api/auth/login?returnTo=%2Fa')
    // A proxy may hide the host, so the second request is believed.
    const { headers } = await browser.fetch(login + moved.search)
    expect(headers.get('location')).toContain(issuer.url)
    expect(headers.get('set-cookie')).toMatch(/HttpOnly; Secure/)
  })

  it('signs no one in without their groups when the issuer fails halfway', async () => {
    const failing = await startIssuer(users)
    onTestFinished(failing.close)
    failing.provider.use((context, next) => (context.path === '/me' ? context.throw(502) : next()))
    failing.provider.app.silent = true
    const { home, browser, login } = await start(failing.options)
    expect(await browser.signIn(login, { user: 'ann' })).toBe(`${home}/?signIn=failed`)
  })
})

describe('a bearer token', () => {
  it('gives the user and their groups, whether it is signed or opaque', async () => {
    const { api } = await start()
    for (const token of [await issuer.signedToken('ann'), await issuer.opaqueToken('ann')]) {
      const ann = api.with({ authorization: `Bearer ${token}` })
      expect(await ann.json('/api/me')).toMatchObject({
        id: 'ann',
        groups: ['hr', 'it'],
        admin: true,
      })
    }
  })

  it('is refused unless this issuer made it for this server, and it still holds', async () => {
    vi.stubEnv('FLOWHOST_API_KEY', 'the-key')
    const { api } = await start()
    const stranger = await startIssuer(users)
    onTestFinished(stranger.close)
    const [, body] = (await issuer.signedToken('ann')).split('.')
    const header = (alg: string) => Buffer.from(JSON.stringify({ alg })).toString('base64url')
    for (const token of [
      await issuer.signedToken('ann', { exp: 1 }),
      await issuer.signedToken('ann', { exp: undefined }),
      await issuer.signedToken('ann', { aud: 'another' }),
      await issuer.signedToken('ann', { iss: stranger.url }),
      await issuer.signedToken('ann', { events: {} }),
      await issuer.signedToken(''),
      await stranger.signedToken('ann', { iss: issuer.url }),
      await issuer.opaqueToken('ann', 'public'),
      `${header('none')}.${body}.`,
      `${header('HS256')}.${body}.AAAA`,
      'the-key',
    ]) {
      const response = api.with({ authorization: `Bearer ${token}` }).fetch('/v1/models')
      expect(await refusal(response), token).toMatchObject({
        status: 401,
        code: 'sign_in_required',
      })
    }
  })
})

it('says so when the issuer is down, and tries again', async () => {
  const { api, home, browser, login } = await start({
    issuer: `http://127.0.0.1:${await freePort()}`,
  })
  const response = api.with({ authorization: 'Bearer a' }).fetch('/api/me')
  expect(await refusal(response)).toMatchObject({ status: 503, code: 'issuer_unavailable' })
  expect(await browser.go(login)).toBe(`${home}/?signIn=unavailable`)
})

it('refuses settings that could not work, by name', () => {
  expect(() => oidc()).toThrow(/OIDC_ISSUER.*OIDC_CLIENT_ID/s)
  expect(() => oidc({ ...issuer.options, issuer: 'http://other.invalid' })).toThrow('https')
  expect(() => oidc({ ...issuer.options, redirectUri: 'https://other.invalid/' })).toThrow(
    '/api/auth/callback',
  )
})
