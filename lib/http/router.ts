import { Refusal } from './refusal.ts'
import type { Handler, Method, Resource, Routes } from './resource.ts'

export interface Match {
  pattern: string
  handler: Handler
  params: Record<string, string>
}

interface Entry {
  pattern: string
  resource: Resource
  names: string[]
}

/** Finds the handler of a request. Of several patterns that fit, the first with its method wins. */
export class Router {
  readonly #entries: Entry[]

  constructor(routes: Routes) {
    this.#entries = Object.entries(routes).map(([pattern, resource]) => {
      return { pattern, resource, names: pattern.split('/').map(asInUrl) }
    })
  }

  has(path: string): boolean {
    return this.#entriesFor(path).length > 0
  }

  /** The methods that `path` takes, as an `Allow` header lists them. Throws a 404 for none. */
  allowed(path: string): string {
    const methods = this.#entriesFor(path).flatMap(({ resource }) => Object.keys(resource))
    if (methods.length === 0) throw nothingAt(path)
    return [...new Set(methods)].join(', ')
  }

  /** Throws a 404 or a 405. */
  find(method: string, path: string): Match {
    for (const { pattern, resource, names } of this.#entriesFor(path)) {
      const handler = resource[(method === 'HEAD' ? 'GET' : method) as Method]
      if (handler) return { pattern, handler, params: paramsOf(names, path.split('/')) }
    }
    const allowed = this.allowed(path)
    const message = `The method ${method} is not allowed here. Use ${allowed}.`
    throw new Refusal(405, 'method_not_allowed', message, { Allow: allowed })
  }

  #entriesFor(path: string): Entry[] {
    const segments = path.split('/')
    return this.#entries.filter(({ names }) => fits(names, segments))
  }
}

export function nothingAt(path: string): Refusal {
  return new Refusal(404, 'not_found', `There is nothing at ${path.slice(0, 200)}.`)
}

const isParam = (name: string): boolean => name === '*' || name.startsWith(':')

/** A request's path arrives with the letters outside ASCII percent-encoded. */
function asInUrl(name: string): string {
  return isParam(name) ? name : name.replace(/[^ -~]+/g, encodeURIComponent)
}

function fits(names: string[], segments: string[]): boolean {
  const extra = segments.length - names.length
  if (names.at(-1) === '*' ? extra < 0 : extra !== 0) return false
  return names.every((name, index) => isParam(name) || name === segments[index])
}

function paramsOf(names: string[], segments: string[]): Record<string, string> {
  const params: Record<string, string> = {}
  for (const [index, name] of names.entries()) {
    if (name === '*') params[name] = decode(segments.slice(index).join('/'))
    else if (isParam(name)) params[name.slice(1)] = decode(segments[index] ?? '')
  }
  return params
}

function decode(text: string): string {
  try {
    const decoded = decodeURIComponent(text)
    if (!decoded.includes('\0')) return decoded
  } catch {
    // Refused below.
  }
  throw new Refusal(400, 'invalid_path', 'The path is not correctly percent-encoded text.')
}
