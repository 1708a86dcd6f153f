import { dispatch } from '@/lib/server/dispatch.ts'

async function handle(request: Request): Promise<Response> {
  if (process.env.NODE_ENV === 'development') {
    // Next reloads what a route imports, and never what instrumentation.ts does.
    const { loadEntry } = await import('./entry.ts')
    await loadEntry()
  }
  return dispatch(request)
}

// Every method reaches the API, so that a wrong one is refused with a reason.
export {
  handle as DELETE,
  handle as GET,
  handle as HEAD,
  handle as OPTIONS,
  handle as PATCH,
  handle as POST,
  handle as PUT,
}
