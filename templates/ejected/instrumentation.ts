/** Runs when the server starts, and never in a build: runs are recovered before any request. */
export async function register(): Promise<void> {
  if (process.env.NEXT_RUNTIME === 'nodejs') {
    const { serveInsideNext } = await import('./lib/server/inside-next.ts')
    const { loadEntry } = await import('./app/_server/entry.ts')
    await serveInsideNext(loadEntry)
  }
}
