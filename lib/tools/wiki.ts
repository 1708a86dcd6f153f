import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import { clip } from '../core/clip.ts'
import { FlowhostError, messageOf } from '../core/error.ts'
import { logger } from '../core/log.ts'
import { warnOfUnknownOptions } from '../core/unknown-options.ts'
import { parseRetryAfter } from '../llm/errors/retry-after.ts'
import { ToolError } from './tool-failure.ts'
import { tool } from './tool.ts'
import type { Tool } from './types.ts'

export interface WikiOptions {
  /** A MediaWiki site, or the full URL of its `api.php`. Default: Wikipedia. */
  baseUrl?: string
  /** The most characters of an article to return. Default: 8,000. */
  maxLength?: number
  /** Your app and how to reach you: `Shop/1.0 (ops@shop.example)`. Wikipedia limits all others. */
  userAgent?: string
}

export interface WikiArticle {
  title: string
  content: string
  url?: string
}

const parameters = z.object({
  query: z.string().min(1).describe('The subject to look up'),
  lang: z
    .string()
    // It becomes part of a host name.
    .regex(/^[a-z]{2,12}(-[a-z]{1,12}){0,2}$/)
    .optional()
    .describe('The language code of the Wikipedia to search. Default: en'),
})

const page = z.object({
  title: z.string(),
  extract: z.string().default(''),
  fullurl: z.string().optional(),
})
const answer = z.object({
  error: z.object({ info: z.string() }).optional(),
  query: z.object({ pages: z.array(page).or(z.record(z.string(), page)) }).optional(),
})

const attempts = 3
/** Longer than this, and the model had better answer without the article. */
const maxWaitMs = 10_000

/** A tool that searches Wikipedia and returns the best article. */
export function wiki(options: WikiOptions = {}): Tool<z.infer<typeof parameters>, WikiArticle> {
  warnOfUnknownOptions('wiki()', options, ['baseUrl', 'maxLength', 'userAgent'])
  const { baseUrl, maxLength = 8000, userAgent } = options
  if (userAgent !== undefined && !/^[ -~]+$/.test(userAgent)) {
    throw new FlowhostError('invalid_option', 'The userAgent of wiki() must be one line of ASCII.')
  }
  return tool({
    name: 'wikipedia',
    description: 'Looks up a subject on Wikipedia and returns the text of the best article.',
    parameters,
    timeout: 30_000,
    async execute({ query, lang = 'en' }, { signal }) {
      const url = searchUrl(baseUrl ?? `https://${lang}.wikipedia.org`, query)
      const [best] = Object.values((await search(url, userAgent, signal)).query?.pages ?? [])
      if (!best) throw new ToolError(`No article matches "${query}". Try other words.`)
      const { title, extract, fullurl } = best
      return { title, content: clip(extract, maxLength), url: fullurl }
    },
  })
}

function searchUrl(site: string, query: string): URL {
  const url = new URL(site.endsWith('.php') ? site : `${site.replace(/\/$/, '')}/w/api.php`)
  url.search = new URLSearchParams({
    action: 'query',
    generator: 'search',
    gsrsearch: query,
    gsrlimit: '1',
    prop: 'extracts|info',
    explaintext: '1',
    inprop: 'url',
    redirects: '1',
    format: 'json',
    formatversion: '2',
  }).toString()
  return url
}

async function search(
  url: URL,
  userAgent: string | undefined,
  signal: AbortSignal,
): Promise<z.infer<typeof answer>> {
  try {
    const response = await fetchPatiently(url, userAgent, signal)
    const text = await response.text()
    if (!userAgent && [403, 429].includes(response.status)) {
      const advice =
        'Say how to reach you, as in wiki({ userAgent: "Shop/1.0 (ops@shop.example)" }).'
      logger().warn(`${url.host} limits clients that give no contact. ${advice}`)
    }
    if (response.status === 429) throw new Error('too many requests. Do not search again for now.')
    if (!response.ok) throw new Error(`status ${response.status}`)
    const body = answer.parse(JSON.parse(text))
    if (body.error) throw new Error(body.error.info)
    return body
  } catch (cause) {
    throw new ToolError(`The search at ${url.host} failed: ${messageOf(cause)}`, { cause })
  }
}

/** Waits out a short rate limit, for as long as the site asks. */
async function fetchPatiently(
  url: URL,
  userAgent = 'Flowhost wiki tool',
  signal: AbortSignal,
): Promise<Response> {
  for (let attempt = 1; ; attempt++) {
    const response = await fetch(url, { signal, headers: { 'user-agent': userAgent } })
    const waitMs = parseRetryAfter(response.headers.get('retry-after')) ?? 5000
    if (response.status !== 429 || attempt === attempts || waitMs > maxWaitMs) return response
    await response.body?.cancel()
    await sleep(waitMs, undefined, { signal })
  }
}
