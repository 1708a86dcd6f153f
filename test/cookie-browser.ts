import { parseSetCookie } from 'cookie'

/** As much of a browser as signing in needs: it keeps cookies by their path, and follows redirects. */
export class CookieBrowser {
  readonly cookies = new Map<string, { value: string; path: string }>()

  async fetch(url: string, init: RequestInit = {}) {
    const cookie = [...this.cookies]
      .filter(([, { path }]) => new URL(url).pathname.startsWith(path))
      .map(([name, { value }]) => `${name}=${value}`)
      .join('; ')
    const headers = { cookie, ...init.headers }
    const response = await fetch(url, { ...init, headers, redirect: 'manual' })
    for (const line of response.headers.getSetCookie()) {
      const { name, value, path = '/' } = parseSetCookie(line, { decode: String })
      if (value) this.cookies.set(name, { value, path })
      else this.cookies.delete(name)
    }
    return response
  }

  /** Follows redirects, but none to an address that `stopAt` matches, and gives the last address. */
  async go(url: string, init?: RequestInit, stopAt?: RegExp): Promise<string> {
    if (stopAt?.test(url)) return url
    const location = (await this.fetch(url, init)).headers.get('location')
    if (!location) return url
    const next = new URL(location, url)
    // A test of redirects must never follow one off this machine.
    return next.hostname === '127.0.0.1' ? this.go(next.href, undefined, stopAt) : next.href
  }

  /** Starts at `url`, and sends the issuer's form with `fields`. */
  async signIn(url: string, fields: Record<string, string>, stopAt?: RegExp) {
    return this.go(
      await this.go(url),
      { method: 'POST', body: new URLSearchParams(fields) },
      stopAt,
    )
  }
}
