import { globalSlot } from '../core/global-slot.ts'
import type { Api } from '../http/api.ts'

// Next's bundle has its own copy of every module, so applications are built outside it and found
// here. A process may hold several, and the server that owns the socket names its own in a header.
// This file is all that the prebuilt routes hold of the library, so it must import no more of it.
const applications = globalSlot('applications', () => new Map<string, Api>())

export const applicationHeader = 'x-flowhost-application'
export const localHeader = 'x-flowhost-local'
/** The application of this id takes the requests that name no other, and none of them is local. */
export const fallbackId = 'fallback'

/** `id` must be unguessable: a request that carries it is believed about being local. */
export function register(id: string, api: Api): () => void {
  applications.set(id, api)
  return () => applications.delete(id)
}

/** What every Next route handler calls. */
export async function dispatch(request: Request): Promise<Response> {
  const id = request.headers.get(applicationHeader) ?? fallbackId
  const api = applications.get(id) ?? applications.get(fallbackId)
  if (!api) return notStarted('Start the app with "npm start", not with Next itself.')
  const addressed = id !== fallbackId && applications.has(id)
  return api(request, { local: addressed && request.headers.get(localHeader) === 'true' })
}

export function notStarted(advice: string): Response {
  const message = `No ChatServer is running. ${advice}`
  return Response.json({ error: { code: 'not_started', message } }, { status: 503 })
}
