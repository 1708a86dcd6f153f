import { setTimeout as sleep } from 'node:timers/promises'
import { isFlowhostError } from '../../../core/error.ts'
import { currentScope } from '../../../core/scope.ts'
import { fileLimits, megabyte } from '../../../documents/file-limits.ts'
import type { Reason } from '../sync/file-cache.ts'
import { fetchPage } from './fetch-page.ts'
import { type Page, toPage } from './page.ts'
import type { Robots } from './robots.ts'

/** What is at an address. After a `failure`, that is not known. */
export type Visit = { page: Page } | { gone: Reason } | { failure: Reason }

const maxPageBytes = 50 * megabyte
const longestUrl = 2000
const notDocuments =
  /\.(png|jpe?g|gif|webp|avif|svg|ico|mp[34]|webm|mov|zip|gz|exe|dmg|css|js|woff2?)$/i

/** Walks one origin breadth first, one request at a time. It never asks any other. */
export class Crawl {
  /** Every address that was found, in order. It stops growing one past the limit. */
  readonly found = new Set<string>()

  constructor(
    private readonly start: URL,
    private readonly robots: Robots,
    private readonly maxPages: number,
  ) {
    this.found.add(start.href)
  }

  get isCutShort(): boolean {
    return this.found.size > this.maxPages
  }

  async *visits(): AsyncGenerator<[string, Visit]> {
    let count = 0
    // A set's iterator also meets what is added meanwhile.
    for (const address of this.found) {
      if (count++ === this.maxPages) return
      yield [address, await this.visit(address, (link) => this.#add(link))]
    }
  }

  async visit(address: string, onLink?: (link: URL) => void): Promise<Visit> {
    const url = new URL(address)
    if (!this.robots.allows(url)) return gone('disallowed', 'robots.txt does not allow it.')
    if (this.robots.delayMs > 0)
      await sleep(this.robots.delayMs, undefined, { signal: currentScope().signal })
    try {
      const fetched = await fetchPage(url, Math.min(maxPageBytes, fileLimits().fileBytes))
      const { status, location } = fetched
      if (location) {
        onLink?.(location)
        return gone(
          location.origin === url.origin ? 'moved' : 'other-site',
          `It redirects to ${location}.`,
        )
      }
      if (status === 404 || status === 410) return gone('not-found', `It answered ${status}.`)
      if (status !== 200)
        return { failure: { code: 'unreadable', message: `It answered ${status}.` } }
      const page = toPage(url, fetched)
      for (const link of page.links) onLink?.(link)
      return page.mayIndex ? { page } : gone('noindex', 'It asks not to be indexed.')
    } catch (error) {
      currentScope().signal?.throwIfAborted()
      if (!isFlowhostError(error)) throw error
      return { failure: { code: error.code, message: error.message } }
    }
  }

  #add(link: URL): void {
    const address = link.origin + link.pathname + link.search
    const isWanted =
      link.origin === this.start.origin &&
      link.protocol === this.start.protocol &&
      address.length <= longestUrl &&
      !notDocuments.test(link.pathname)
    if (isWanted && !this.isCutShort && this.robots.allows(new URL(address)))
      this.found.add(address)
  }
}

function gone(code: string, message: string): Visit {
  return { gone: { code, message } }
}
