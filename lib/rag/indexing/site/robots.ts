import robotsParser from 'robots-parser'
import { FlowhostError, messageOf } from '../../../core/error.ts'
import { fetchPage, userAgent } from './fetch-page.ts'

export interface Robots {
  allows(url: URL): boolean
  /** The pause that the site asks for between requests. */
  delayMs: number
}

const maxBytes = 1024 * 1024
const mostRedirects = 5
const longestDelayMs = 30_000

/** As RFC 9309 has it: no file allows everything, and a file that cannot be had allows nothing. */
export async function robotsOf(origin: string): Promise<Robots> {
  const address = new URL('/robots.txt', origin)
  const text = await fetchRobots(address).catch((cause: unknown) => {
    const message = `${address} is needed first, so the index was left as it is. ${messageOf(cause)}`
    throw new FlowhostError('site_unreachable', message, { cause })
  })
  const rules = robotsParser(address.href, text)
  return {
    allows: (url) => rules.isAllowed(url.href, userAgent) === true,
    delayMs: Math.min((rules.getCrawlDelay(userAgent) ?? 0) * 1000, longestDelayMs),
  }
}

async function fetchRobots(address: URL, redirects = 0): Promise<string> {
  const { status, location, bytes } = await fetchPage(address, maxBytes)
  if (location && location.origin !== address.origin) {
    throw new Error(`It redirects to ${location.origin}. Ingest that address instead.`)
  }
  if (location && redirects < mostRedirects) return fetchRobots(location, redirects + 1)
  if (status >= 500 || status === 429) throw new Error(`It answered ${status}.`)
  return bytes.toString()
}
