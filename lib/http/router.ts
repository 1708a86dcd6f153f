import { Refusal } from './refusal.ts'
import type { Handler, Method, Resource, Routes } from './resource.ts'

export interface Match {
  pattern: string
  resource: Resource
  params: Record<string, string>
}

/** Returns what finds the resource for a path, or throws a 404. */
export function createRouter(routes: Routes): (path: string) => Match {
  const table = Object.entries(routes).map(([pattern, resource]) => {
    return { pattern, resource, names: pattern.split('/') }
  })
  return (path) => {
    const segments = path.split('/')
    for (const { pattern, resource, names } of table) {
      const params = matchSegments(names, segments)
      if (params) return { pattern, resource, params }
    }
    throw new Refusal(404, 'not_found', `There is nothing at ${path.slice(0, 200)}.`)
  }
}

export function handlerFor(resource: Resource, method: string): Handler {
  const handler = resource[(method === 'HEAD' ? 'GET' : method) as Method]
  if (handler) return handler
  const allowed = Object.keys(resource).join(', ')
  throw new Refusal(
    405,
    'method_not_allowed',
    `The method ${method} is not allowed here. Use ${allowed}.`,
    {
      Allow: allowed,
    },
  )
}

function matchSegments(names: string[], segments: string[]): Record<string, string> | undefined {
  const takesRest = names.at(-1) === '*'
  if (takesRest ? segments.length < names.length : segments.length !== names.length)
    return undefined
  const isParam = (name: string): boolean => name === '*' || name.startsWith(':')
  if (!names.every((name, index) => isParam(name) || name === segments[index])) return undefined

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
