import { z } from 'zod'
import { messageOf } from '../core/error.ts'
import { ToolError } from './tool-failure.ts'
import { tool } from './tool.ts'
import type { Tool } from './types.ts'

export interface WikiOptions {
  /** A MediaWiki site, or the full URL of its `api.php`. Default: Wikipedia. */
  baseUrl?: string
  /** The most characters of an article to return. Default: 8,000. */
  maxLength?: number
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

/** A tool that searches Wikipedia and returns the best article. */
export function wiki({ baseUrl, maxLength = 8000 }: WikiOptions = {}): Tool<
  z.infer<typeof parameters>,
  WikiArticle
> {
  return tool({
    name: 'wikipedia',
    description: 'Looks up a subject on Wikipedia and returns the text of the best article.',
    parameters,
    timeout: 30_000,
    async execute({ query, lang = 'en' }, { signal }) {
      const url = searchUrl(baseUrl ?? `https://${lang}.wikipedia.org`, query)
      const [best] = Object.values((await request(url, signal)).query?.pages ?? [])
      if (!best) throw new ToolError(`No article matches "${query}". Try other words.`)
      const { title, extract, fullurl } = best
      const content = extract.length > maxLength ? `${extract.slice(0, maxLength)}…` : extract
      return { title, content: content.toWellFormed(), url: fullurl }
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

async function request(url: URL, signal: AbortSignal): Promise<z.infer<typeof answer>> {
  try {
    // Wikimedia refuses clients that do not name themselves.
    const response = await fetch(url, { signal, headers: { 'user-agent': 'Flowhost wiki tool' } })
    const text = await response.text()
    if (!response.ok) throw new Error(`status ${response.status}`)
    const body = answer.parse(JSON.parse(text))
    if (body.error) throw new Error(body.error.info)
    return body
  } catch (cause) {
    throw new ToolError(`The search at ${url.host} failed: ${messageOf(cause)}`, { cause })
  }
}
