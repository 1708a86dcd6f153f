let loading: Promise<typeof import('./bm25.ts')> | undefined

/**
 * The stemmers are large, so they load on first use. The promise is kept, since under a TypeScript
 * loader each `import()` waits for another thread.
 */
export function loadAnalysis(): Promise<typeof import('./bm25.ts')> {
  return (loading ??= import('./bm25.ts'))
}
