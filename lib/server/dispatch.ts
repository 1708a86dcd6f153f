import { globalSlot } from '../core/global-slot.ts'
import type { Api, Connection } from '../http/api.ts'
import type { UIConfig } from './ui-config.ts'

/** The options that shape the page before any of its scripts run. */
export interface PageOptions {
  basePath: string
  frameAncestors: string[]
  root?: string
  uiConfig: UIConfig
}

export interface Addressee extends Pick<Api, 'fetch'> {
  page(): PageOptions | undefined
}

// Next's bundle has its own copy of every module, so applications are built outside it and found
// here. A process may hold several, and the server that owns the socket names its own in a header.
// This file is all that the prebuilt routes hold of the library, so it must import no more of it.
const applications = globalSlot('applications', () => new Map<string, Addressee>())

export const applicationHeader = 'x-flowhost-application'
export const connectionHeader = 'x-flowhost-connection'
/** The application of this id takes the requests that name no other, and none of them is local. */
export const fallbackId = 'fallback'

/** `id` must be unguessable: a request that carries it is believed about its connection. */
export function register(id: string, application: Addressee): () => void {
  applications.set(id, application)
  return () => applications.delete(id)
}

/** What every Next route handler calls. */
export async function dispatch(request: Request): Promise<Response> {
  const { headers } = request
  const application = addresseeOf(headers)
  if (!application) return notStarted('Start the app with "npm start", not with Next itself.')
  const id = headers.get(applicationHeader) ?? fallbackId
  const said = id !== fallbackId && applications.has(id) && headers.get(connectionHeader)
  const connection: Connection = said ? JSON.parse(said) : { local: false }
  return application.fetch(request, { ...connection, mountedAt: pageOptions(headers).basePath })
}

export function pageOptions(headers: Pick<Headers, 'get'>): PageOptions {
  const page = addresseeOf(headers)?.page()
  const { basePath = '', frameAncestors = [], root, uiConfig = {} } = page ?? {}
  // An ejected project is built with its base path.
  return { basePath: process.env.NEXT_PUBLIC_BASE_PATH || basePath, frameAncestors, root, uiConfig }
}

function addresseeOf(headers: Pick<Headers, 'get'>): Addressee | undefined {
  return applications.get(headers.get(applicationHeader) ?? '') ?? applications.get(fallbackId)
}

export function notStarted(advice: string): Response {
  const message = `No ChatServer is running. ${advice}`
  return Response.json({ error: { code: 'not_started', message } }, { status: 503 })
}
