import { z } from 'zod'
import type { User } from '../chat/caller.ts'
import { FlowhostError } from '../core/error.ts'
import { currentScope, inScope } from '../core/scope.ts'
import { limitedBody } from './read-body.ts'
import { type Handler, type Method, openToAll, type Routes } from './resource.ts'

export interface RouteContext<Person = User> {
  /** What `auth` returned. Null without `auth`, and on a public route. */
  user: Person | null
  /** The decoded `:name` segments of the path. A final `*` is `params['*']`. */
  params: Record<string, string>
}

export type RouteHandler<Person = User> = (
  request: Request,
  context: RouteContext<Person>,
) => Response | Promise<Response>

/** Handlers by method and path. A `public` one is asked for neither sign-in nor the API key. */
export type CustomRoutes<Person = User> = Record<
  string,
  RouteHandler<Person> | { handler: RouteHandler<Person>; public?: boolean }
>

const routeName = /^(GET|POST|PUT|PATCH|DELETE) (\/[^\s?#*]*(?:(?<=\/)\*)?)$/

export const customRoutesSchema = z
  .record(
    z.string(),
    z.preprocess(
      (route) => (typeof route === 'function' ? { handler: route } : route),
      z.strictObject({
        handler: z.custom<RouteHandler>((value) => typeof value === 'function', {
          error: 'Give a function from a request to a Response',
        }),
        public: z.boolean().optional(),
      }),
    ),
  )
  .superRefine((routes, context) => {
    for (const name of Object.keys(routes).filter((name) => !routeName.test(name))) {
      const message = 'Name a route by its method and path, such as "POST /api/hooks/:name"'
      context.addIssue({ code: 'custom', path: [name], message })
    }
  })

/** Adds an application's own routes after the built-in ones, none of which they may hide behind. */
export function withCustomRoutes(
  builtIn: Routes,
  custom: z.output<typeof customRoutesSchema>,
): Routes {
  const routes = { ...builtIn }
  for (const [name, { handler, public: isPublic }] of Object.entries(custom)) {
    const [method, pattern] = name.split(' ') as [Method, string]
    const taken = Object.keys(routes).find((own) => routes[own]?.[method] && covers(own, pattern))
    if (taken) {
      const message = `The route "${name}" would never be reached, because "${method} ${taken}" takes its requests. Give it another path, or put it first.`
      throw new FlowhostError('invalid_option', message)
    }
    const served = toHandler(name, handler)
    routes[pattern] = { ...routes[pattern], [method]: isPublic ? openToAll(served) : served }
  }
  return routes
}

function covers(pattern: string, other: string): boolean {
  const [own, theirs] = [pattern.split('/'), other.split('/')]
  const fits = own.every(
    (name, index) => name === '*' || name.startsWith(':') || name === theirs[index],
  )
  if (own.at(-1) === '*') return fits && theirs.length >= own.length
  return fits && theirs.length === own.length && theirs.at(-1) !== '*'
}

function toHandler(name: string, handler: RouteHandler): Handler {
  return async (call) => {
    const { caller, params } = call
    const response = await handler(limitedBody(call), { user: caller.user, params })
    if (typeof response?.headers?.get !== 'function') {
      throw new FlowhostError('invalid_route', `The route "${name}" must return a Response.`)
    }
    // The headers of a redirect, or of what `fetch` gave, cannot be added to.
    const copy = new Response(response.body && inCallersScope(response.body), response)
    if (response.url) forgetTransfer(copy.headers)
    return copy
  }
}

/** `fetch` unpacks a body, but keeps the headers that say how it was packed and sent. */
function forgetTransfer(headers: Headers): void {
  for (const name of ['connection', 'keep-alive', 'transfer-encoding']) headers.delete(name)
  if (!/gzip|deflate|br/i.test(headers.get('content-encoding') ?? '')) return
  for (const name of ['content-encoding', 'content-length']) headers.delete(name)
}

/** A body that is made as it is read must still have the caller's app and access rules. */
function inCallersScope(body: ReadableStream<Uint8Array>): ReadableStream<Uint8Array> {
  const scope = currentScope()
  const reader = body.getReader()
  return new ReadableStream(
    {
      async pull(controller) {
        const { done, value } = await inScope(scope, () => reader.read())
        if (done) controller.close()
        else controller.enqueue(value)
      },
      cancel: (reason) => reader.cancel(reason),
    },
    { highWaterMark: 0 },
  )
}
